"""Python runs this at start-up in a process that has `FakePi.env`."""

from tests.support.fake_pi import FakePi

pi = FakePi.from_environment().__enter__()
