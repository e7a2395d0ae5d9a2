"""tablekeep import FILE… [--system S] [--merge | --replace | --keep-both | --skip]"""

from argparse import ArgumentParser
from pathlib import Path

from tablekeep.cli.common import add_system, printable, users_library
from tablekeep.cli.import_pages import import_pages
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.exchange.detect_format import unpack_all
from tablekeep_rules.exchange.import_plan import ImportPlan, OnRepeat, described
from tablekeep_rules.exchange.returning import NO_BASE, CharacterMerge, saved_together
from tablekeep_rules.library.journal_archive import destinations
from tablekeep_rules.library.rulebook_cache import RulebookCache

_ON_REPEAT = {
    "merge": "bring characters back, keeping both sides' changes",
    "replace": "replace what differs from the library's, which is kept as an earlier version",
    "keep-both": "add what differs from the library's as a copy",
    "skip": "leave out what differs from the library's",
}


def run(parser: ArgumentParser, arguments: list[str]) -> int:
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="a file to import")
    parser.add_argument(
        "--campaign", metavar="NAME", help="the campaign whose journal takes a folder of Markdown"
    )
    add_system(parser)
    flags = parser.add_mutually_exclusive_group()
    for flag, effect in _ON_REPEAT.items():
        flags.add_argument(
            f"--{flag}", dest="on_repeat", action="store_const", const=flag, help=effect
        )
    options = parser.parse_intermixed_args(arguments)

    library = users_library()
    if options.campaign:
        import_pages(options.files, library, options.campaign, options.system, options.on_repeat)
        return 0
    for folder in filter(Path.is_dir, options.files):
        raise TablekeepError(f"{folder} is a folder. To import its pages, add --campaign NAME.")
    parsed_files = unpack_all(options.files, options.system, RulebookCache(library).games)
    import_plan = ImportPlan(parsed_files, library)
    differing, same = import_plan.standing("differs"), import_plan.standing("same")
    returning = import_plan.returning if options.on_repeat == "merge" else []
    compared = (
        import_plan.merge_of(each.key, import_plan.rulebooks.for_member) for each in returning
    )
    merges = [merge for merge in compared if merge]
    _refuse_clashes(merges)
    differing = [item for item in differing if all(item is not each.item for each in returning)]
    on_repeat: OnRepeat = "skip" if options.on_repeat in (None, "merge") else options.on_repeat
    if differing and options.on_repeat in (None, "merge"):
        sources = dict.fromkeys(a.source for a in import_plan.import_items if a.item in differing)
        can_merge = bool(import_plan.returning) and not options.on_repeat
        raise TablekeepError(
            f"{', '.join(sources)}: the library has another version of {described(differing)}, "
            "so nothing was imported. Run it again with --replace, --keep-both or --skip."
            + " To keep both sides’ changes to a character, use --merge."
            * can_merge
        )
    saving = import_plan.to_save(on_repeat)
    homes = import_plan.pasted_packs(on_repeat)
    whole = [item for item in saving.items if all(item != home.file for home in homes)]
    replaced = [item for item in whole if library.find(item.kind, item.id)]
    added = [item for item in whole if not library.find(item.kind, item.id)]
    try:
        library.save_now(*saving.items, *saved_together(merges), logs=saving.logs)
    except TablekeepError as error:
        raise TablekeepError(f"{error} Nothing was imported.") from error
    import_plan.remember(saving.items)
    for journal, files in destinations(saving.journals, library):
        journal.apply(journal.putting(files))

    for remark in (
        *import_plan.remarks,
        *(doubt for each in parsed_files for doubt in each.doubts),
    ):
        print(printable(remark))
    for merge in merges:
        merge.remember()
        _report(merge)
    for outcome, items in (
        ("Added", added),
        ("Replaced", replaced),
        ("Skipped", differing if options.on_repeat == "skip" else []),
        ("Already in the library, unchanged:", same),
    ):
        if items:
            print(f"{outcome} {described(items)}.")
    for home in homes:
        if home.file in saving.items:
            print(printable(f"Added to the pack {home.name}. Switch it on under Homebrew."))
    if library.failure:
        print(f"Some files will take their places at the next start: {library.failure}.")
    return 0


def _refuse_clashes(merges: list[CharacterMerge]) -> None:
    said = []
    for merge in merges:
        clashes = "; ".join(
            f"here {merge.words(each)}, in the file {merge.words(merge.rival_of(each))}"
            for each in merge.changes
            if each.clash and each.side == "mine"
        )
        if clashes:
            name = merge.mine.shown_name
            said.append(f"{merge.source}: both sides changed the same part of {name} ({clashes}).")
    if said:
        remedy = "Nothing was imported. Import it in the window to choose."
        raise TablekeepError(printable(" ".join((*said, remedy))))


def _report(merge: CharacterMerge) -> None:
    name = merge.mine.shown_name
    if not merge.brings_news:
        print(printable(f"{merge.source} has nothing new for {name}."))
        return
    print(printable(f"Merged {name}. {NO_BASE * (not merge.is_known)}".strip()))
    for side, heading in (
        ("theirs", "From the file"),
        ("mine", "From here"),
        ("both", "From both"),
    ):
        for change in merge.changes:
            if change.side == side:
                print(printable(f"  {heading}: {merge.words(change)}"))
