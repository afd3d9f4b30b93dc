"""Two engines and their devices on a three-node NATS cluster, which loses a node in mid-game."""

import pytest

from tests.support.machine import free_port, is_listening, program, wait_for

NODE = """
server_name: node{index}
listen: 127.0.0.1:{client}
jetstream {{ store_dir: "{folder}" }}
cluster {{ name: glowboard, listen: 127.0.0.1:{route}, routes: [{routes}] }}
mqtt {{ listen: 127.0.0.1:{mqtt}, stream_replicas: 3 }}
"""
SETTINGS = """
[broker]
timeout_seconds = 10
subscribe_qos = 0
[tables.north]
result_seconds = 0.2
[tables.south]
result_seconds = 0.2
[devices.lcd]
[devices.ai]
pause_seconds = 0.3
"""
PATIENCE_SECONDS = 120


def start_cluster(stack):
    server = program("nats-server")
    ports, route_ports = [free_port() for _ in range(3)], [free_port() for _ in range(3)]
    routes = ", ".join(f'"nats://127.0.0.1:{port}"' for port in route_ports)
    nodes = []
    for index in range(3):
        config = stack.folder / f"node{index}.conf"
        ports_of_node = {"client": free_port(), "route": route_ports[index], "mqtt": ports[index]}
        folder = stack.folder / f"node{index}"
        config.write_text(NODE.format(index=index, folder=folder, routes=routes, **ports_of_node))
        nodes.append(stack.spawn(server, "-c", config, name="nats"))
    wait_for(lambda: all(map(is_listening, ports)), "the nodes")
    wait_for(lambda: any("metadata leader" in node.output for node in nodes), "a leader")
    return nodes, ports


@pytest.mark.timeout(3 * PATIENCE_SECONDS)
def test_every_game_finishes_though_a_node_is_killed(bare_stack):
    stack = bare_stack
    nodes, ports = start_cluster(stack)
    stack.settings(SETTINGS)
    # Everything starts on the first node, which is the one to be killed.
    stack.env["GLOWBOARD_BROKER"] = ",".join(f"mqtt://127.0.0.1:{port}" for port in ports)
    clients = {}
    for table in ("north", "south"):
        stack.start_engine("--table", table, "--id", f"{table}-engine", "--data", table)
        stack.start_device("ai", "--table", table)
        stack.start_device("lcd", "--table", table)
    for table in ("north", "south"):
        filters = [f"glowboard/tables/{table}/#", "glowboard/devices/+"]
        clients[table] = stack.client(port=ports[2], table=table, filters=filters, qos=0)
    players = [{"kind": "computer", "name": "Ann"}, {"kind": "computer", "name": "Bob"}]
    for table, client in clients.items():
        client.wait_online(f"{table}-ai")
        wait_for(lambda client=client: client.send("new_match", players=players, games=2)["ok"])
    for client in clients.values():
        client.wait_state(lambda state: state["moves"])
        assert client.state["phase"] != "match_over"

    nodes[0].kill()

    for table, client in clients.items():

        def is_over(client=client, table=table):
            lcd = client.latest.get(f"glowboard/tables/{table}/mirror/{table}-lcd")
            return lcd and "match" in "".join(lcd["lines"]).lower()

        wait_for(is_over, f"the match at {table} to end on its LCD", PATIENCE_SECONDS)
        rows = stack.run("stats", "--data", table, "--json").stdout
        assert rows.count('"wins":0,"draws":2,"losses":0') == 2
