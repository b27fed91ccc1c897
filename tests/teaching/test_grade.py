import csv
import json
import re
import zipfile

import pytest

SETS = "prompt,translation\nI eat bread.,[Eu/] como pão.\nGood night.,Boa noite.\n"
CLASS = """Student,Prompt,Answer,Note
Ana,I eat bread.,eu como pão,=1+1
Rui,I eat bread.,Estou comendo pão.,
Eva,I eat bread.,estou comendo pão,late
Ana,Good night.,Noite boa,
Ana,Good night.,noite boa,again
Rui,Good night.,,
Eva,Good nite.,Boa noite,
"""


def rows_of(path):
    return list(csv.reader(path.read_text("utf-8-sig").splitlines()))


@pytest.fixture
def grade(manyways, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "unit.csv").write_text(SETS)

    def run(responses, *options, output="graded.csv"):
        (tmp_path / "class.csv").write_bytes(responses if isinstance(responses, bytes) else responses.encode())
        return manyways("grade", "unit.csv", "class.csv", *(() if "-o" in options else ("-o", output)), *options)

    return run


def test_every_column_is_kept_and_three_are_added(grade, tmp_path):
    status, _, err = grade(CLASS)
    header, *rows = rows_of(tmp_path / "graded.csv")
    assert (status, header) == (0, ["Student", "Prompt", "Answer", "Note", "accepted", "nearest", "difference"])
    assert rows[0] == ["Ana", "I eat bread.", "eu como pão", "'=1+1", "yes", "Eu como pão.", ""]
    assert [row[4] for row in rows] == ["yes", "no", "no", "no", "no", "no", ""]
    assert rows[5][6] == "no answer"
    assert "class.csv, line 8: No set has the prompt 'Good nite.'. Did you mean 'Good night.'?" in err


def test_it_sums_up_by_student_and_by_prompt(grade, tmp_path):
    lines = [" ".join(line.split()) for line in grade(CLASS, output="graded.xlsx")[1].splitlines()]
    assert lines[:4] == ["By student", "33% 1 of 3 Ana", "0% 0 of 2 Rui", "0% 0 of 1 Eva"]
    assert lines[5:] == ["By prompt", "33% 1 of 3 I eat bread.", "0% 0 of 3 Good night."]
    book = zipfile.ZipFile(tmp_path / "graded.xlsx").read("xl/workbook.xml").decode()
    assert re.findall('<sheet name="(.*?)"', book) == ["Responses", "By student", "By prompt"]


def test_only_what_several_students_gave_goes_to_the_review_page(grade, tmp_path):
    grade(CLASS + "Rui,I eat bread.,como pao,\nEva,I eat bread.,como pao,\n")
    data = re.search('application/json">(.*?)</script>', (tmp_path / "graded.review.html").read_text())[1]
    assert list(json.loads(data)["fromClass"].values()) == [{"Estou comendo pão.": 2}]


def test_a_graded_table_is_graded_again_without_growing(grade, tmp_path):
    grade(CLASS)
    first = (tmp_path / "graded.csv").read_bytes()
    grade(first)
    assert (tmp_path / "graded.csv").read_bytes() == first


@pytest.mark.parametrize(
    "export",
    [
        # With the question's text and the right answer, and the questions shuffled.
        '"Last name","First name","Email address",Grade/2.00,"Question 1","Response 1","Right answer 1",'
        '"Question 2","Response 2","Right answer 2"\n'
        'Lima,Ana,a@example.org,2,"I eat bread.\n",como pão,Eu como pão.,Good night.,boa noite,Boa noite.\n'
        "Lima,Ana,b@example.org,0,Good night.,bom dia,Boa noite.,I eat bread.,-,Eu como pão.\n",
        # As it is by default, with the responses alone, and here in another order than the sets.
        '"Last name","First name","Email address","Response 1","Response 2"\n'
        "Lima,Ana,a@example.org,boa noite,como pão\nLima,Ana,b@example.org,bom dia,-\n",
        # From a site in Portuguese.
        "Sobrenome;Nome;Email;Questão 1;Resposta 1;Questão 2;Resposta 2\n"
        "Lima;Ana;a@example.org;I eat bread.;como pão;Good night.;boa noite\n"
        "Lima;Ana;b@example.org;I eat bread.;-;Good night.;bom dia\n",
    ],
)
def test_moodles_report_gets_verdicts_beside_each_response(grade, tmp_path, export):
    status, out, _ = grade(export)
    with (tmp_path / "graded.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert (status, [(row["accepted 1"], row["accepted 2"]) for row in rows]) == (0, [("yes", "yes"), ("no", "no")])
    assert re.search(r"2 of 2 .*Lima.*\(a@example.org\)", out)


def test_moodles_columns_are_not_guessed(grade):
    status, _, err = grade(
        "Last name,First name,Response 1,Response 2\nLima,Ana,como pão,como pão\nSá,Rui,boa noite,x\n"
    )
    assert status == 0
    assert "2 of the responses got no verdict" in err and "tick `question text`" in err


@pytest.mark.parametrize(
    ("responses", "options", "said"),
    [
        ("who,what\nAna,oi\n", [], "no columns headed `prompt` and `answer`"),
        ("prompt,answer\n", [], "holds no responses"),
        ("prompt,answer\nHello.,oi\n", [], "line 2: No set has the prompt"),
        (CLASS, ["--student-column", "pupil"], "no column headed `pupil`"),
        (CLASS, ["-o", "class.csv"], "would overwrite the input"),
        (CLASS, ["-o", "graded.pdf"], "is written as .csv"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(grade, tmp_path, responses, options, said):
    status, _, err = grade(responses, *options)
    assert (status, sorted(path.name for path in tmp_path.iterdir())) == (1, ["class.csv", "unit.csv"])
    assert said in err and (tmp_path / "class.csv").read_text() == responses


def test_a_prompt_is_written_once_and_a_line_of_totals_is_no_student(grade):
    out = grade("student;prompt;answer\nAna;Good night.;boa noite\nRui;;oi\nAna;I eat bread.;x\nRui;;\nTotal;;\n")[1]
    assert re.findall(r"(\d) of (\d) +(\w+)", out)[:3] == [("1", "2", "Ana"), ("0", "2", "Rui"), ("1", "2", "Good")]
