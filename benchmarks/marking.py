"""Time to mark 30 and 300 hand-ins of the bundled homework, from Moodle's zip to its CSV.

That includes the roster, a typed mark for each student, the statistics and the feedback sheets.
Run as `python -m benchmarks.marking`. The target is a ratio of at most 12.
"""

import shutil
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.timing import duration, median_time, print_header, print_row
from explorer.algorithms import load_algorithms
from explorer.algorithms.svm.options import with_margins
from explorer.teaching.homework.asked import questions_as_asked
from explorer.teaching.homework.course_import import import_text, roster_report
from explorer.teaching.homework.downloads import files_in
from explorer.teaching.homework.feedback import write_feedback
from explorer.teaching.homework.hand_in import Answer, HandIn, encode_answer, save_hand_in
from explorer.teaching.homework.marking import mark
from explorer.teaching.homework.marks import Marking
from explorer.teaching.homework.roster import read_roster
from explorer.teaching.homework.statistics import question_statistics
from explorer.teaching.homework.students import personal_step
from explorer.teaching.homework.typed_marks import keep_typed_mark, with_typed_marks
from explorer.teaching.lessons.file import bundled_lesson
from explorer.teaching.lessons.lesson import Lesson

HOMEWORK = "homework-neighbours-and-margins"
TARGET = 12


def write_class(folder: Path, lesson: Lesson, students: int) -> None:
    """Each student answers every question, at random. Writes class.zip and roster.csv."""
    random = np.random.default_rng(students)
    asked, roster = questions_as_asked(lesson), ["Identifier,Full name,Email address,Grade"]
    for number in range(students):
        name, answers = f"Student {number + 1:03}", {}
        for index, question in lesson.questions().items():
            step = personal_step(lesson.steps[index], name)
            scene, text = step.scene, ""
            if question.check == "best-k":
                k = int(random.integers(1, 30))
                scene = scene.with_model(0, scene.models[0].with_values(k=k))
            elif question.check == "separate":
                scene = with_margins(
                    scene, guess=tuple(random.normal([2.5, 1.5, 6.2, 5.5], 0.1).tolist())
                )
            elif question.check == "prose":
                text = "A wide margin leaves room for new points. " * int(random.integers(1, 8))
            else:
                text = str(random.choice(["1", "2"] if question.choices else ["0.4", "0.2"]))
            answers[lesson.step_names[index]] = encode_answer(step, Answer(text, scene))
        address = f"s{number}@example.org"
        own = folder / "class" / f"{name}_{number}_assignsubmission_file"
        own.mkdir(parents=True)
        hand_in = HandIn(lesson.title, name, answers, student_id=address, asked=asked)
        save_hand_in(own / "work.hand-in.json", hand_in)
        roster.append(f"Participant {number},{name},{address},")
    shutil.make_archive(str(folder / "class"), "zip", folder / "class")
    (folder / "roster.csv").write_text("\n".join(roster), "utf-8")


def mark_class(folder: Path, lesson: Lesson) -> Marking:
    """All that the `mark` command does."""
    roster = read_roster(folder / "roster.csv")
    marking = with_typed_marks(
        folder, mark(lesson, files_in([folder / "class.zip"]), roster=roster)
    )
    assert marking.matching is not None
    import_text(marking, marking.matching)
    roster_report(marking)
    question_statistics(marking)
    write_feedback(folder / "feedback", marking)
    return marking


def marking_time(lesson: Lesson, students: int) -> float:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_class(folder, lesson, students)
        marking, prose = mark_class(folder, lesson), max(lesson.questions())
        for place, student in enumerate(marking.students):
            marking = marking.with_mark(place, prose, student.marks[prose].with_points(1))
            keep_typed_mark(folder, marking, place, prose)
        return median_time(lambda: mark_class(folder, lesson), 5, 30)


def main() -> None:
    load_algorithms()
    lesson = bundled_lesson(HOMEWORK)
    marking_time(lesson, 2)  # so that the imports are not counted in the 30's favour
    few, many = (marking_time(lesson, students) for students in (30, 300))
    print_header("30 hand-ins", "300 hand-ins", "Ratio", "Target")
    print_row(duration(few), duration(many), f"{many / few:.1f}", f"at most {TARGET}")


if __name__ == "__main__":
    main()
