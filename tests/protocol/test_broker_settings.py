import pytest

from glowboard.protocol.broker import PASSWORD_VARIABLE, Address, BrokerSettings, parse_url
from glowboard.protocol.topics import Route, Topics


@pytest.mark.parametrize(
    ("url", "address"),
    [
        ("mqtt://pi", Address("pi", 1883)),
        ("pi.local:1884", Address("pi.local", 1884)),
        ("MQTTS://Pi/", Address("pi", 8883, tls=True)),
        ("mqtt://ada:p%2Fw@x,y@[::1]:5", Address("::1", 5, False, "ada", "p/w@x,y")),
    ],
)
def test_addresses(url, address):
    assert BrokerSettings(url=url).addresses() == (address,)


@pytest.mark.parametrize(
    "url", ["http://u:secret@pi", "mqtt://u:secret@pi:port", "mqtt://u:secret/x@pi", "mqtt://a..b"]
)
def test_a_bad_address_is_refused_without_its_password(url):
    with pytest.raises(ValueError, match="mqtt://user:password@host:port") as caught:
        parse_url(url)
    assert "secret" not in str(caught.value)


def test_an_address_prints_without_its_login():
    assert f"{parse_url('mqtt://ada:secret@pi')}" == "mqtt://pi:1883"


def test_several_addresses_share_a_login_whose_password_is_in_a_file(tmp_path, monkeypatch):
    monkeypatch.delenv(PASSWORD_VARIABLE, raising=False)
    (tmp_path / "password").write_bytes(b"\xef\xbb\xbfsecret\r\n")
    broker = BrokerSettings(
        url="mqtt://a, mqtt://b", username="ada", password_file=tmp_path / "password"
    )
    assert [(each.host, each.password) for each in broker.addresses()] == [
        ("a", "secret"),
        ("b", "secret"),
    ]
    monkeypatch.setenv(PASSWORD_VARIABLE, "newer")
    assert broker.addresses()[0].password == "newer"


def test_topics_come_apart_under_any_prefix():
    topics = Topics("home/games")
    assert topics.route(topics.input("den", "pad")) == Route("input", "den", "pad")
    assert topics.route(topics.catalog("e")) == Route("catalog", id="e")
    longest = "x" * 64
    assert topics.route(topics.analysis(longest, longest)) == Route("analysis", longest, longest)
    for stray in ("glowboard/devices/pad", topics.input("den", ""), topics.device("a b")):
        assert topics.route(stray).kind == ""
