"""Text in any script."""

import random
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers import ROOT, write
from mllabs.features.tokens import words_of as tokenize

CASES = ROOT / "tests" / "cases" / "files"


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("खाना अच्छा है।", "खाना अच्छा है ।"),
        ("நல்ல படம்", "நல்ல படம்"),
        ("كَتَبَ ٤٠٤", "كَتَبَ 000 404"),
        ("می\u200cشود", "می\u200cشود"),
        ("İYİ KIRMIZI kırmızı i\u0307yi", "iyi kirmizi kirmizi iyi"),
        ("Ｆｒｅｅ ﬁlm STRASSE Stra\xadße", "free film strasse strasse"),
        ("don’t 007 0 12345", "don't 000 007 0 00000"),
        ("iPhone很好。", "iphone 很 好 很好 。"),
        ("おいしい", "お い し い おい いし しい"),
        ("ดีมาก", "ดี ม า ก ดีม มา าก ดีมา มาก"),
    ],
)
def test_by_hand(text, tokens):
    assert tokenize(text) == tokens.split()


@given(st.text(st.characters(max_codepoint=0x3100, exclude_categories=["Cs"]), max_size=12))
def test_composition_changes_nothing(text):
    composed, apart = (unicodedata.normalize(form, text) for form in ("NFC", "NFD"))
    assert tokenize(composed) == tokenize(apart)


@given(st.text(st.characters(max_codepoint=127), max_size=20))
def test_plain_text_is_cut_alike_beside_an_accent(text):
    assert tokenize(text + " é") == [*tokenize(text), "é"]


@pytest.mark.parametrize("name", ["zh.csv", "zh_label_first.tsv", "hi.csv", "status.csv"])
def test_the_cases(mllabs, name):
    assert mllabs("evaluate", "nb", CASES / name, "--json").ok().json["accuracy"] >= 0.97


def test_accents_composed_in_one_file_only(mllabs):
    call = "evaluate", "nb", CASES / "fr_nfc.csv", "--test", CASES / "fr_test_nfd.csv", "--json"
    assert mllabs(*call).ok().json["correct"] == 40


@pytest.mark.parametrize(
    "words",
    [
        "อร่อย แย่มาก อาหาร วันนี้ ร้าน เพื่อน บริการ",
        "おいしい まずかった 料理は 今日の お店で 友達と サービス",
    ],
)
@pytest.mark.parametrize("beside", ["", "1.5,"])
def test_text_without_spaces(mllabs, words, beside):
    (good, bad, *others), rng = words.split(), random.Random(0)
    texts = (rng.sample([(good, bad)[n % 2], *rng.sample(others, 3)], 4) for n in range(80))
    write("t.csv", "".join(f"{beside}{''.join(t)},{'pq'[n % 2]}\n" for n, t in enumerate(texts)))
    assert mllabs("evaluate", "nb", "t.csv", "--json").ok().json["accuracy"] == 1
