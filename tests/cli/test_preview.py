from glowboard.cli.preview import mid_play, picture_of
from glowboard.games.library import Library


def test_the_game_is_in_mid_play_and_the_same_every_time():
    state = mid_play(Library(), "reversi", {})
    assert (state.phase, len(state.moves)) == ("playing", 30)
    assert state.moves == mid_play(Library(), "reversi", {}).moves


def test_the_picture_has_three_panels_above_the_lcd():
    picture = picture_of(mid_play(Library(), "kalah", {}))
    for left in (20, 360, 700):
        colors = {color for _, color in picture.crop((left, 20, left + 320, 340)).getcolors()}
        assert {(255, 255, 255), (255, 22, 28)} <= colors  # the cursor, and red seeds
    assert len(picture.crop((0, 350, picture.width, picture.height)).getcolors()) == 4
