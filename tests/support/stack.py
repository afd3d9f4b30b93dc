"""Real processes around a real broker, in a scratch folder."""

import contextlib
import os
import signal
import subprocess
import sys

from tests.support.client import Client
from tests.support.machine import PATIENCE_SECONDS, free_port, is_listening, program, wait_for

GLOWBOARD = [sys.executable, "-m", "glowboard.cli"]


def clean_environment(**extra):
    """The environment without the developer's own Glowboard settings or desktop."""
    unwanted = ("GLOWBOARD_", "DISPLAY", "WAYLAND_DISPLAY")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(unwanted)}
    return {**kept, **extra}


class Process(subprocess.Popen):
    """A process in a group of its own, with its output in a file."""

    def __init__(self, command, log, **options):
        self.log = log
        with log.open("ab") as output:
            super().__init__(
                [str(part) for part in command],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
                **options,
            )

    @property
    def output(self):
        return self.log.read_text(errors="replace")

    def wait_output(self, text):
        wait_for(lambda: text in self.output, f"'{text}' in {self.log.name}")

    def stop(self, how=signal.SIGTERM):
        self.send_signal(how)
        return self.wait(PATIENCE_SECONDS)

    def kill_group(self):
        if self.poll() is None:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self.pid, signal.SIGKILL)
        self.wait()


class Stack:
    """Starts parts on demand, and ends them all on exit. `kind` is embedded or mosquitto."""

    def __init__(self, folder, kind="embedded"):
        self.folder, self.kind = folder, kind
        self.data = folder / "data"
        self.port = free_port()
        self.url = f"mqtt://127.0.0.1:{self.port}"
        self.env = clean_environment(XDG_DATA_HOME=str(folder), GLOWBOARD_DATA=str(self.data))
        self.broker = None
        self.processes = []
        self._clients = []

    def __enter__(self):
        return self

    def __exit__(self, *_exception):
        for process in reversed(self.processes):
            process.kill_group()
        for client in self._clients:
            client.close()

    def settings(self, text):
        """Write the settings file that every later command reads."""
        path = self.folder / "glowboard.toml"
        path.write_text(text)
        self.env["GLOWBOARD_CONFIG"] = str(path)
        return path

    def spawn(self, *command, name="process", env=None):
        log = self.folder / f"{len(self.processes)}-{name}.log"
        process = Process(command, log, env={**self.env, **(env or {})}, cwd=self.folder)
        self.processes.append(process)
        return process

    def start(self, *arguments, env=None):
        """Start `glowboard ARGUMENTS` without waiting for it."""
        return self.spawn(*GLOWBOARD, *arguments, name=arguments[0], env=env)

    def run(self, *arguments, env=None, input=None):
        """Run `glowboard ARGUMENTS` to its end."""
        return subprocess.run(
            [*GLOWBOARD, *map(str, arguments)],
            env={**self.env, **(env or {})},
            cwd=self.folder,
            input=input or "",
            capture_output=True,
            text=True,
            timeout=4 * PATIENCE_SECONDS,
        )

    def start_broker(self, config=None):
        """Start this stack's broker, or Mosquitto with a settings file that listens on `port`."""
        if config is None and self.kind == "embedded":
            self.broker = self.start("broker", "--mqtt-port", self.port)
        else:
            if config is None:
                config = self.folder / "mosquitto.conf"
                config.write_text(
                    f"listener {self.port} 127.0.0.1\nallow_anonymous true\n"
                    "set_tcp_nodelay true\nmax_queued_messages 100000\n"
                )
            self.broker = self.spawn(program("mosquitto"), "-c", config, name="mosquitto")
        self.env["GLOWBOARD_BROKER"] = self.url
        wait_for(lambda: is_listening(self.port), "the broker")
        return self.broker

    def start_engine(self, *arguments, env=None):
        """Start an engine, and wait until it serves."""
        engine = self.start("engine", *arguments, env=env)
        wait_for(lambda: "serving" in engine.output or engine.poll() is not None, "the engine")
        assert engine.poll() is None, engine.output
        return engine

    def start_device(self, name, *arguments, env=None):
        return self.start("device", name, *arguments, env=env)

    def client(self, name="tester", **options):
        client = Client(options.pop("port", self.port), name, **options)
        self._clients.append(client)
        return client
