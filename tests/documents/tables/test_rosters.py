import pytest

from documents.errors import Unreadable
from documents.tables.rosters import RosterEntry, parse_pasted_roster, read_roster
from tests.documents.building import pdf, xlsx, zipped

ANA = RosterEntry("Ana Rivera", "ana@example.org")
BEN = RosterEntry("Ben O'Neil", "ben@example.org")


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffAna Rivera\r\n\r\n  Ben O'Neil  \n",
        "Rivera, Ana\nO'Neil, Ben",
        "1. Ana Rivera\n2) Ben O'Neil",
        "• Ana Rivera\n• Ben O'Neil",
        "Ana Rivera; Ben O'Neil",
        "Rivera, Ana; O'Neil, Ben",
        "Name\nRivera, Ana\nO'Neil, Ben",
        "Ana\tRivera\nBen\tO'Neil",
        "Ana,Rivera\nBen,O'Neil",
        "17\tAna Rivera\tarivera\t9B\n18\tBen O'Neil\tboneil\t9B",
    ],
)
def test_pasted_names(text):
    assert parse_pasted_roster(text) == [RosterEntry(ANA.name), RosterEntry(BEN.name)]


@pytest.mark.parametrize(
    "text",
    [
        "Ana Rivera, ana@example.org\nBen O'Neil ben@example.org",
        '"Rivera, Ana" <ana@example.org>\nBen O\'Neil (ben@example.org)',
        "Ana Rivera <ana@example.org>; Ben O'Neil <ben@example.org>",
        "9B\n\nLAST NAME;First Name;E-mail\nRivera;Ana;ana@example.org\nO'Neil;Ben;ben@example.org",
    ],
)
def test_pasted_names_with_addresses(text):
    assert parse_pasted_roster(text) == [ANA, BEN]


def test_namesakes_and_numbered_students_are_all_kept():
    names = ["Sam Lee", "Sam Lee", "Student 1", "Mark"]
    assert [entry.name for entry in parse_pasted_roster("\n".join(names))] == names


@pytest.mark.parametrize("header", [[], [["Class list"], ["Name", "Email"]]])
def test_workbooks(header):
    rows = [*header, [ANA.name, ANA.email], [BEN.name, BEN.email], [ANA.name, ANA.email]]
    assert read_roster("a.xlsx", xlsx(One=rows)) == [ANA, BEN]


def test_a_canvas_gradebook():
    data = (
        "Student,ID,SIS User ID,SIS Login ID,Section,Essay 1 (5512)\n,,,,,Manual Posting\n"
        '    Points Possible,,,,,4\n"Rivera, Ana",4821,S17,ana@example.org,9B,\n'
        '"Student, Test",4999,,4f2a,9B,\n'
    )
    entry = RosterEntry("Ana Rivera", ANA.email, ANA.email, "4821", "S17", "9B")
    assert read_roster("grades.csv", data.encode("utf-8-sig")) == [entry]


def test_oneroster_leaves_out_staff():
    entry = RosterEntry(ANA.name, ANA.email, "arivera", sis_id="s1")
    users = (
        "sourcedId,username,givenName,familyName,email{}\n"
        "s1,arivera,Ana,Rivera,ana@example.org{}\nt1,okafor,Joy,Okafor,joy@example.org{}\n"
    )
    assert read_roster("users.csv", users.format(",role", ",student", ",teacher").encode()) == [
        entry
    ]
    roles = "sourcedId,userSourcedId,role\nr1,s1,student\nr2,t1,teacher\n"
    newer = zipped({"users.csv": users.format("", "", ""), "roles.csv": roles})
    assert read_roster("export.zip", newer) == [entry]


@pytest.mark.parametrize(
    ("data", "said"),
    [(b"Name,Email\n", "No students"), (pdf([]), "not a table")],
    ids=["csv", "pdf"],
)
def test_a_file_without_students_says_so(data, said):
    with pytest.raises(Unreadable, match=said):
        read_roster("a", data)


@pytest.mark.parametrize(
    "text",
    [
        "Name,Email\nRivera, Ana,ana@example.org\nBen O'Neil,Ben <ben@example.org>",
        "Period 3\nAna Rivera <ana@example.org>; Ben O'Neil <ben@example.org>\nTotal: 2",
        "Ana Rivera 104417\tana@example.org\nBen\tO'Neil\tM\tben@example.org\tmum@example.org",
    ],
)
def test_untidy_lists(text):
    assert parse_pasted_roster(text) == [ANA, BEN]


def test_what_is_not_an_address_is_not_kept_as_one():
    assert parse_pasted_roster("Name,Email\nAna Rivera,n/a") == [RosterEntry(ANA.name)]


@pytest.mark.parametrize(
    ("encoding", "end"), [("cp1252", "\r\n"), ("mac_roman", "\r"), ("cp850", "\r\n")]
)
def test_each_of_excels_csv_encodings(encoding, end):
    names = ["José Núñez", "Zoë Müller"]
    entries = read_roster("a.csv", end.join(["Name", *names, ""]).encode(encoding))
    assert [entry.name for entry in entries] == names


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Garcia Lopez, Ana Maria", ["Ana Maria Garcia Lopez"]),
        ("Garcia\xa0Lopez,\xa0Ana\nPark,\u202fKim", ["Ana Garcia Lopez", "Kim Park"]),
        ("King, Martin, Jr.", ["Martin King Jr."]),
        ("Kim Park, Lee Chan, Eva Ruiz", ["Kim Park", "Lee Chan", "Eva Ruiz"]),
        ("Kim Park, 8B", ["Kim Park"]),
        ("Kim Park, F, 8B", ["Kim Park"]),
        ("Park, Kim, 8B\n8B, Lee Chan\nEva Ruiz (8B)", ["Kim Park", "Lee Chan", "Eva Ruiz"]),
        ("Kim Park - Period 3\nLee Chan 8B", ["Kim Park", "Lee Chan"]),
        ("Eva\tde souza", ["Eva de souza"]),
        ("eva\tsouza\nkim\tpark", ["eva souza", "kim park"]),
        ("Kim\tPark\tFemale\tOak", ["Kim Park"]),
        ("Kim Park\tF\tOak", ["Kim Park"]),
        ("Park, Kim\tOak\tMrs. Okafor", ["Kim Park"]),
        ("Kim Park\tOak\tF\nLee Chan\tElm\tM", ["Kim Park", "Lee Chan"]),
        ("Ana Maria\tGarcia Lopez\tF\nKim\tPark\tF", ["Ana Maria Garcia Lopez", "Kim Park"]),
        ("Kim\tJ\tPark\nLee\tChan\tM", ["Kim J Park", "Lee Chan"]),
        ("kpark\tKim Park\nlchan\tLee Chan", ["Kim Park", "Lee Chan"]),
        ("Kim Park\nClass average\nDate", ["Kim Park"]),
        (
            "Last,First,Essay\nDate,,4 May\nPoints,,4\nPark,Kim,\nClass,average,3",
            ["Kim Park"],
        ),
    ],
)
def test_only_names_are_taken_for_names(text, names):
    assert [entry.name for entry in parse_pasted_roster(text)] == names
