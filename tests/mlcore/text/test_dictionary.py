from mlcore.text.dictionary import english_words


def test_plain_words_are_british_or_american_and_have_lost_capitals_and_apostrophes():
    assert {"colour", "color", "dont", "thats", "venus", "europes", "online"} <= english_words()
    assert english_words().isdisjoint(["polution", "alot", "becuase", "Venus", "don't"])
