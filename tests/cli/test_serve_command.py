import socket
from types import SimpleNamespace

import pytest

from tienlen_sim.play.game.documents import sole_use_of
from tienlen_sim.play.web import server


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        (["--port", "70000"], "65535"),
        (["--pace", "-1"], "--pace is from 0"),
        (["--rules", "missing.toml"], "there is no file"),
        (["--rules", "southern"], "on offer already"),
        (["--host", " "], "--host is empty"),
        (["--url", "cards.example.org"], "such as https://"),
        (["--url", "https://example.org/cards"], "without a path"),
        (["--url", "https://example.org:port"], "such as https://"),
    ],
)
def test_bad_options_get_a_plain_message(tienlen, data_folder, options, complaint):
    assert complaint in tienlen("serve", *options).refusal()
    assert not data_folder.exists()


def test_a_port_in_use_is_named(tienlen):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"127.0.0.1, port {port}" in tienlen("serve", "--port", port).refusal()


def test_two_servers_cannot_share_a_data_folder(tienlen, data_folder):
    with sole_use_of(data_folder / "web", ""):
        assert "Another server" in tienlen("serve", "--port", 0).refusal()


def test_without_the_web_extra_it_says_how_to_install_it(tienlen, monkeypatch):
    monkeypatch.setattr("tienlen_sim.cli.serve._WEB_EXTRA", ("not_installed",))
    assert "pip install '.[web]'" in tienlen("serve").refusal()


def test_a_url_is_read_as_a_browser_writes_its_origin():
    assert server._read_url(" HTTPS://Cards.Example.org:443/ ") == "https://cards.example.org"


def test_listening_everywhere_names_the_networks_address_first(monkeypatch):
    cards = {
        name: [SimpleNamespace(family=socket.AF_INET, address=address)]
        for name, address in (("lo", "127.0.0.1"), ("wifi", "192.168.1.5"))
    }
    monkeypatch.setattr("psutil.net_if_addrs", lambda: cards)
    assert server._addresses("0.0.0.0", 80) == ["http://192.168.1.5:80", "http://127.0.0.1:80"]


def test_the_server_raises_a_low_limit_on_open_files_to_fit_its_connections(monkeypatch):
    resource, raised = pytest.importorskip("resource"), []
    monkeypatch.setattr(resource, "getrlimit", lambda _: (256, resource.RLIM_INFINITY))
    monkeypatch.setattr(resource, "setrlimit", lambda _, limits: raised.append(limits[0]))
    monkeypatch.setattr(server.signal, "signal", lambda *_: None)
    server._prepare_process(server.Limits())
    assert raised[0] > server.Limits().connections
