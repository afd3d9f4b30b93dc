"""`glowboard players`."""

import argparse

from glowboard.cli.settings import add_config_flag, add_data_flag, load_settings
from glowboard.engine.store import database, renames
from glowboard.protocol.errors import UserError
from glowboard.protocol.text import clean_name, plain


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)
    rename = actions.add_parser("rename", help="change a name, or merge two players into NEW")
    rename.add_argument("old", metavar="OLD", type=plain)
    rename.add_argument("new", metavar="NEW", type=_name)
    forget = actions.add_parser("forget", help="remove a name from all that is stored")
    forget.add_argument("old", metavar="NAME", type=plain)
    forget.set_defaults(new=None)
    for action in (rename, forget):
        add_config_flag(action)
        add_data_flag(action)


def run(arguments: argparse.Namespace) -> int:
    data, old, new = load_settings(arguments).data, arguments.old.strip(), arguments.new
    if not renames.rename(data, old, new):
        raise UserError(f"there is no player '{old}' in {data}: `glowboard stats` lists them")
    if new:
        print(f"{old}'s results are now {new}'s.")
        return 0
    print(f"{old} is forgotten. Their opponents keep their results.")
    print("The name is still in any backup or export that you made earlier.")
    for copy in database.older_copies(data):
        print(f"It may also be in the copy from before an upgrade, which you can delete: {copy}")
    return 0


def _name(text: str) -> str:
    try:
        return clean_name(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
