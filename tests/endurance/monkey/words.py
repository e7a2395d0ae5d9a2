"""What the monkey types."""

AMPERSAND = "Q&R"
NUMBERS = (
    *("1", "2", "3", "4", "5", "6", "8", "12", "15", "20", "0", "-3", "+10", "−2", "=11", "=19"),
    *("2 str", "+5 temp", "4 sub", "30 fall", "fled", "surrendered", "absent", "withdrawing"),
    "clock: Tide init 12 2 rounds; it rises",
    *("+2 high ground", "Rat hp 3 hidden round 3"),
    *("2d6", "1d8+3", "d20", "40+25", "3 4", "14 3 9 20", "100", "99999", "1/2", "-"),
)
PHRASES = (
    *(
        "Brann",
        AMPERSAND,
        "Höhle",
        "goblin",
        "3 goblins",
        "fire",
        "sword",
        "Longsword +1",
        "a",
        "e",
    ),
    *("+2 adv", "-1d", "1d6+CL damage, and DC 12 Reflex or prone. It heals 1d4."),
    *("5 gp at the inn", "+3 gold", "Rope for 2", "Meditation"),
    *("paralyzed", "prone 2", "stunned for 3 rounds", "more health", "level * 2", "1+ Bitten."),
    *("Water Spirit hp 12 ac 1 1d6+3 ally", "2 Rats hp 3 1d4", "3 drowned sailors walk"),
)
JUNK = (
    *("", " ", "<b>bold</b>", "&amp;", "{0} %s %1", "../up", "CON", "a:b\\c", '"', "'", "(", "d"),
    *("1d0", "0d6", "1/0", "9" * 25, "1e9", "1.5", "²", "٣", "NaN", "==", "مرحبا", "🎲", "W" * 120),
)
PASTES = (
    "Bog Imp: Init +1; Atk claw +2 melee (1d4); AC 12; HD 2d6; Act 1d20; SV Fort +1, Ref +2, "
    "Will +0; AL C.",
    "name,hp,ac,damage\nMud Crab,6,1,1d4\nReed Wolf,12,2,1d6+1\nNo One,,x,",
    "Water Spirit hp 12 ac 1 1d6+3",
    '{"kind": "character"}',
)


def any_words(random):
    (pool,) = random.choices((NUMBERS, PHRASES, JUNK), (5, 3, 2))
    return random.choice(pool)
