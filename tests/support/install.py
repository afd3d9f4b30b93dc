"""Mosquitto as `glowboard mosquitto` sets it up, and the documents that describe it."""

import re

from tests.support.machine import ROOT, free_port, is_listening, program, wait_for

CONFIG = ROOT / "config"
AUDITOR = "auditor"


def succeed(stack, *arguments):
    done = stack.run(*arguments)
    assert done.returncode == 0, done.stderr
    return done.stdout


def refused(stack, *arguments, env=None):
    """The one line of a command that exits 2."""
    done = stack.run(*arguments, env=env)
    assert done.returncode == 2 and done.stderr.count("\n") == 1, done.stderr
    return done.stderr


def code_block(page, containing):
    blocks = re.findall(r"```\w+\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)
    (block,) = (each for each in blocks if containing in each)
    return block


def on_loopback(conf):
    return re.sub(r"(?m)^(listener \d+)$", r"\1 127.0.0.1", conf)


def private_web(settings):
    """Settings whose web device is on a free loopback port, and that port."""
    port = free_port()
    settings = settings.replace("port = 8080\n", "")
    return settings.replace(
        "[devices.web]\n", f'[devices.web]\nbind = "127.0.0.1"\nport = {port}\n'
    ), port


class Guarded:
    """`glowboard mosquitto init` for the stack's settings. `advice` is what it printed."""

    def __init__(self, stack):
        self.stack = stack
        self.folder = stack.folder / "deploy/mosquitto"
        self.advice = self.run("init", "--mqtt-port", stack.port)

    def run(self, *arguments):
        printed = succeed(self.stack, "mosquitto", *arguments)
        conf = self.folder / "broker/mosquitto.conf"
        conf.write_text(on_loopback(conf.read_text()))
        return printed

    @property
    def broker_section(self):
        return re.search(r"\[broker\].*?\n\n", self.advice, re.DOTALL)[0]

    def login(self, name):
        return name, (self.folder / "logins" / name).read_text().strip()

    def add_auditor(self):
        """A login for the test itself, which may do anything."""
        self.run("add", AUDITOR, "--topic", "audit")
        acl = self.folder / "broker/acl"
        acl.write_text(acl.read_text().replace("readwrite audit", "readwrite #"))

    def start(self):
        conf = self.folder / "broker/mosquitto.conf"
        self.process = self.stack.spawn(program("mosquitto"), "-c", conf, name="mosquitto")
        wait_for(lambda: is_listening(self.stack.port), "Mosquitto")
        return self

    def client(self, name, **options):
        wait_for(lambda: is_listening(self.stack.port), "Mosquitto")
        return self.stack.client(name, login=self.login(name), **options)
