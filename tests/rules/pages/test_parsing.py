import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tablekeep_rules.pages import model
from tablekeep_rules.pages.links import FileNames
from tablekeep_rules.pages.merging import merged
from tablekeep_rules.pages.parsing import parse
from tablekeep_rules.views.secrets import for_players


def links(text):
    spans = (span for block in parse(text).walk() for span in block.spans)
    return [(s.text, s.target, s.heading) for s in spans if isinstance(s, model.Link)]


def test_a_single_line_break_stays():
    assert [each.text for each in parse("Mill\nFord<br>Inn\n\nWell").blocks] == [
        "Mill\nFord\nInn",
        "Well",
    ]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("[[Quill]]", [("Quill", "Quill", "")]),
        ("[[Quill|the *clerk*]]", [("the *clerk*", "Quill", "")]),
        ("[[Quill#Debts]] [[#Up]]", [("Quill › Debts", "Quill", "Debts"), ("Up", "", "Up")]),
        ("|a|\n|-|\n|[[Quill\\|he]]|", [("he", "Quill", "")]),
        ("[him](People/Old%20Quill.md#Debts)", [("him", "People/Old Quill.md", "Debts")]),
        ("---\nboss: '[[Quill]]'\n---", [("Quill", "Quill", "")]),
        ("`[[Quill]]` \\[[Quill]] %%[[Quill]]%%\n```\n[[Quill]]\n```", []),
        ("[a](file:///run.bat) [b](ms-word:x) ![c](https://example.org/c.png)", []),
    ],
)
def test_links(text, found):
    assert links(text) == found


def test_styles_nest_and_a_lone_pair_of_equals_signs_is_text():
    spans = parse("==a **b**== if x == y, ~~c~~").blocks[0].spans
    assert [(each.text, set(each.styles)) for each in spans] == [
        ("a ", {"mark"}),
        ("b", {"mark", "strong"}),
        (" if x == y, ", set()),
        ("c", {"s"}),
    ]


def test_callouts_nest_and_fold_in_any_letter_case():
    [outer] = parse("> [!TIP]- Look\n> Up.\n> > [!Warning]+\n> > Down.").blocks
    inner = outer.blocks[1]
    assert (outer.kind, outer.folded, outer.text) == ("tip", True, "Look")
    assert (inner.kind, inner.folded, inner.whole_text) == ("warning", False, "Down.")


def test_blocks_know_their_lines_past_front_matter_and_comments():
    text = "---\na: b\n---\n%% one\ntwo %%\n- [x] Done\n- [ ] Not\n\n3. Third"
    items = [each for each in parse(text).blocks if isinstance(each, model.ListItem)]
    assert [(each.line, each.done, each.whole_text) for each in items] == [
        (5, True, "Done"),
        (6, False, "Not"),
        (8, None, "Third"),
    ]
    assert items[2].marker == "3."


def test_a_picture_has_a_block_of_its_own():
    before, picture, after = parse("See\n![[map.png|300x200]]\nthen go").blocks
    assert (before.text, picture.link.target, picture.width) == ("See", "map.png", 300)
    assert after.text == "then go"


def test_a_section_runs_to_the_next_heading_of_its_rank():
    page = parse("# A: one\nx\n## B\ny ^here\n# C\n> z\n\n^quote")
    assert [each.whole_text for each in page.section("a one")] == ["A: one", "x", "B", "y"]
    assert [each.text for each in page.section("^here")] == ["y"]
    assert [each.whole_text for each in page.section("^quote")] == ["z"]


@pytest.mark.parametrize(
    "hidden",
    [
        "> [!secret]\n> traitor",
        ">[!SECRET]- traitor",
        "> [!secret|wide] Title\ntraitor",
        "> [!secret]\n> one\ntraitor",
        "> [!secret]\n> ---\n> traitor",
        "> [!secret]: traitor",
        "> [!secret]\n>\n> | a |\n> |---|\n> | traitor |",
        "> [!secret]\n> [!note] traitor\n> traitor",
        "> [!secret]\n> > [!note]\n> > traitor",
        "> [!note]\n> > [!secret]\n> traitor",
        "> Aloud\n> [!secret]\n> traitor",
        "- item\n  > [!secret]\n  > traitor",
        "> - [!secret] a\n>   traitor",
        "    > [!secret]\n    > traitor",
        "> [!secret]\n%% note %%\n> traitor",
        "> [!secret]\n> a %% b\n\nc %% d\n> traitor",
        "a %%traitor%% b",
        "a %% b\n\n# traitor\n\n%%",
        "<!-- traitor -->",
        "> [!gm]\n> traitor",
        "> [!DM]- Title\n> [!note] traitor",
        "> [!spoiler]\n> traitor",
        "> [!warning] DM note\n> traitor",
        "    > [!gm-only]\n    > traitor",
        "Tall.\n**Secret:** a [[traitor]]\nand a traitor",
        "Tall. *GM note*: traitor",
        "**Secrets**\n\n- one\n- traitor",
        "Tall.\nGM only:\n- traitor",
        "- Secret: one\n  - traitor",
        "## Secrets\ntraitor\n### Deeper\n1. traitor\n2. traitor",
        "## The traitor (GM only)\ntraitor",
        "A traitor #secret",
        "Tall (secretly a traitor).",
        "Tall (secret: a (bad) traitor).",
        "Tall (secret: 1) a spy 2) a traitor).",
        "Tall (secret: never closed. A traitor",
        "Tall. (Secret:) a traitor",
        "| Name | Secret |\n|---|---|\n| Hob | traitor |",
        "| a | b |\n|---|---|\n| Secret | traitor |",
        "> [!secret] A note[^1]\n\n[^1]: traitor",
        "%% never closed\n\ntraitor",
    ],
)
def test_the_players_never_get_a_secret(hidden):
    shown = for_players(parse(f"---\nis: traitor\n---\nWelcome\n\n{hidden}"))
    assert "traitor" not in repr(shown)
    assert "Welcome" in shown.whole_text


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        (r"A map \%\%fake\%\%, torn.", "A map, torn."),
        (r"It is 100\%\% true.", "It is 100%% true."),
        (
            "## Secrets\na\n## The Secret Door\nIt is no secret: b",
            "The Secret Door\nIt is no secret: b",
        ),
        ("Tall.\n**Secret:** a\n\nOn", "Tall.\n\nOn"),
        (
            "Salt[^a] and tar^[pitch].\n\n[^a]: grey\n  and wet",
            "Salt (grey and wet) and tar (pitch).",
        ),
        ("It hums (secret: a). It glows [GM only: *b*].", "It hums. It glows."),
        ("[^1]: unused", "[^1]: unused"),
    ],
)
def test_the_players_lose_nothing_else(text, shown):
    assert for_players(parse(text)).whole_text == shown


def test_a_part_of_a_secret_section_or_page_is_secret_wherever_it_is_shown():
    for text in ("# Secrets\n## Plan\ntraitor", "---\ntags: [npc, gm-only]\n---\n## Plan\ntraitor"):
        assert [for_players(each).text for each in parse(text).section("Plan")] == ["", ""]


def test_what_follows_a_secret_is_not_secret():
    assert for_players(parse("> [!secret]\n> a\n\n> Aloud\n\nOn")).whole_text == "Aloud\nOn"


def test_front_matter_runs_nothing_and_cannot_multiply(tmp_path):
    layers = "".join(f"a{n + 1}: &a{n + 1} {{<<: [{f'*a{n},' * 9}]}}\n" for n in range(12))
    run = f"x: !!python/object/apply:os.mkdir ['{tmp_path / 'ran'}']"
    assert parse(f"---\na0: &a0 {{b: c}}\n{layers}{run}\n---\nBody").blocks[-1].text == "Body"
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("piece", ["[[", "> ", "==a ", "`", "%%a%%", "![[a]]", "- ", "*a", "]("])
def test_a_page_of_one_mark_is_read_quickly(piece):
    start = time.process_time()
    parse(piece * 5_000)
    assert time.process_time() - start < 3


_PIECES = (
    "> |[!secret]|[!a]|\n|\n\n|- |[ ] |%%|==|[[|]]|![[a.png]]|a| |^b|```|---|#|`|1. |<br>|&#32;"
)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*_PIECES.split("|"), "|"]), max_size=14).map("".join))
def test_any_text_is_a_page(text):
    assert all(each.line <= text.count("\n") for each in parse(text).walk())


@pytest.mark.parametrize(
    ("target", "source", "found"),
    [
        ("quill", "Inn.md", "People/Quill.md"),
        ("Quill.md", "Inn.md", "People/Quill.md"),
        ("Inn", "Places/Mill.md", "Inn.md"),
        ("Mill", "Old/Places/Well.md", "Old/Places/Mill.md"),
        ("Mill", "Inn.md", "Places/Mill.md"),
        ("old/places/mill", "Inn.md", "Old/Places/Mill.md"),
        ("../People/Quill", "Places/Mill.md", "People/Quill.md"),
        ("../../Inn", "Places/Mill.md", ""),
        ("MAP.png", "Inn.md", "Art/map.png"),
    ],
)
def test_a_link_needs_only_the_end_of_a_path(target, source, found):
    paths = "People/Quill.md Inn.md Places/Inn.md Places/Mill.md Old/Places/Mill.md Art/map.png"
    assert FileNames(paths.split()).find(target, source) == found


def test_changes_to_different_lines_merge():
    assert merged("a\nb\nc\n", "A\nA\nb\nc\n", "a\nb\n") == "A\nA\nb\n"
    assert merged("a\nb\n", "a\nb\nc\n", "z\na\nb\n") == "z\na\nb\nc\n"
    assert merged("a\nb\n", "a\nx\n", "a\ny\n") is None
    assert merged("a\n", "a\nx\n", "a\ny\n") is None
