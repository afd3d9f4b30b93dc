"""The two native NeoPixel back ends."""

import time
from types import SimpleNamespace


class Ws281x:
    """`_rpi_ws281x`, with the error codes of the C library."""

    WS2811_SUCCESS, WS2811_STRIP_RGB, SK6812_STRIP_RGBW = 0, 3, 4
    __spec__ = None

    def __init__(self, pi):
        self.pi = pi

    def __getattr__(self, name):
        """The accessors that SWIG makes, such as `ws2811_channel_t_count_set`."""
        field, _, verb = name.rpartition("_t_")[2].rpartition("_")
        if verb == "set":
            return lambda owner, value: setattr(owner, field, value)
        if verb == "get":
            return lambda owner: getattr(owner, field)
        raise AttributeError(name)

    def new_ws2811_t(self):
        return SimpleNamespace(channels=[SimpleNamespace(leds={}), SimpleNamespace(leds={})])

    def ws2811_channel_get(self, strip, number):
        return strip.channels[number]

    def ws2811_init(self, strip):
        (pin,) = (channel.gpionum for channel in strip.channels if channel.count)
        build = self.pi.build
        if build.model in ("5", "3a+"):  # it knows neither's revision
            return -3
        if pin == 10:
            return -13 if "spidev0.0" in build.absent else 0
        if pin not in (12, 13, 18, 19, 21):
            return -11
        if not build.root:
            return -5
        return -9 if "vcio" in build.absent else -6 if "mem" in build.absent else 0

    def ws2811_get_return_t_str(self, code):
        return {
            -3: "Hardware revision is not supported",
            -6: "Unable to map registers into userspace",
            -9: "Failed to create mailbox device",
            -13: "Unable to initialize SPI",
        }[code]

    def ws2811_led_set(self, channel, index, color):
        channel.leds[index] = color

    def ws2811_render(self, strip):
        (channel,) = (each for each in strip.channels if each.count)
        shifts = (16, 8, 0, 24)[: channel.strip_type]
        self.pi.latch_leds(
            bytes(led >> by & 0xFF for led in channel.leds.values() for by in shifts)
        )
        return 0

    def ws2811_fini(self, strip):
        pass

    def delete_ws2811_t(self, strip):
        pass


def pi5_back_end(pi):
    """A write returns with its last 64 bytes queued. Releasing the pin within 640 µs loses them."""
    wire = SimpleNamespace(shown=b"", cut_short=b"", drained_at=0)

    def release(pin):
        if time.monotonic() < wire.drained_at:
            pi.latch_leds(wire.cut_short)
        type(pin).deinit(pin)

    def neopixel_write(pin, data):
        if "pio0" in (*pi.build.absent, *pi.build.denied):
            raise RuntimeError("Failed to open PIO device")
        pi.latch_leds(bytes(data))
        pin.deinit = lambda: release(pin)
        wire.cut_short, wire.shown = bytes(data[:-64]) + wire.shown[-64:], bytes(data)
        wire.drained_at = time.monotonic() + 640e-6

    return SimpleNamespace(neopixel_write=neopixel_write, __spec__=None)
