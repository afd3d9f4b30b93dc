from glowboard.games import Budget
from glowboard.games.notation import replay
from glowboard.search.tree import as_message, game_tree
from tests.support.ai import Pebbles, plain_search, search_with, sign, tictactoe
from tests.support.games import nodes_budget


def branches(branch):
    return [branch, *(each for child in branch.children for each in branches(child))]


def assert_right_payoffs(game, tree):
    scores, me = plain_search(game), game.to_move(tree.position)
    for branch in branches(tree):
        if outcome := game.outcome(branch.position):
            payoff = {me: 1, 1 - me: -1, None: 0}[outcome.winner]
        else:
            payoff = sign(max(scores(branch.position).values()))
            payoff *= 1 if game.to_move(branch.position) == me else -1
        assert (branch.value, branch.exact) == (payoff, True)


def test_every_payoff_is_for_the_side_to_move_at_the_root():
    game = tictactoe()
    tree = game_tree(search_with(), game, replay(game, ["b2", "a3", "c3"]), 4, 10_000, Budget())
    assert [(child.move, child.value) for child in tree.children][:2] == [("a1", 0), ("b3", -1)]
    assert_right_payoffs(game, tree)


def test_a_side_that_moves_twice_keeps_its_sign():
    game = Pebbles(None)
    assert_right_payoffs(game, game_tree(search_with(), game, (9, 1), 3, 200, Budget()))


def test_a_cut_keeps_the_nodes_nearest_the_root_and_their_payoffs():
    game = tictactoe()
    tree = game_tree(search_with(), game, game.start(), 10**9, 200, Budget())
    assert len(branches(tree)) == 200
    assert [len(child.children) for child in tree.children] == [8] * 9
    assert_right_payoffs(game, tree)


def test_a_cut_tree_keeps_the_best_lines_first_and_says_where_it_is_cut():
    game = tictactoe()
    tree = game_tree(search_with(), game, replay(game, ["b2", "b3"]), 3, 80, Budget())
    assert len(branches(tree)) == 80
    for branch in branches(tree):
        if branch.children:
            values = [child.value for child in branch.children]
            assert values[0] == branch.value
            assert values == sorted(values, reverse=game.to_move(branch.position) == 0)
            assert branch.cut == (len(values) < len(game.legal_moves(branch.position)))
    assert all(reply.children for reply in tree.children[0].children)
    message = as_message(game, tree, first=1)
    assert message.children[0].words == message.children[0].move
    assert message.children[-1].children[-1].cut


def test_a_large_board_gets_estimates_within_the_budget():
    game, budget = tictactoe(19), nodes_budget(50)
    tree = game_tree(search_with(), game, game.start(), 2, 200, budget)
    assert (len(branches(tree)), len(tree.children), tree.cut) == (200, 100, True)
    assert all(not each.exact and -1 < each.value < 1 for each in branches(tree))
    assert budget.nodes < 60
