"""Time to mark 30 and 300 hand-ins of the bundled homework, from the files to the CSV.

Run as `python -m benchmarks.marking`. The target is a ratio of at most 12.
"""

import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.timing import duration, median_time, print_header, print_row
from explorer.algorithms import load_algorithms
from explorer.teaching.homework.gradebook import gradebook_text
from explorer.teaching.homework.hand_in import Answer, HandIn, encode_answer, save_hand_in
from explorer.teaching.homework.marking import files_in, mark
from explorer.teaching.homework.students import personal_step
from explorer.teaching.lessons.file import bundled_lesson
from explorer.teaching.lessons.lesson import Lesson

HOMEWORK = "homework-neighbours-and-margins"
TARGET = 12


def write_class(folder: Path, lesson: Lesson, students: int) -> None:
    """Each student answers every question, at random."""
    random = np.random.default_rng(students)
    for number in range(students):
        name, answers = f"Student {number + 1:03}", {}
        for index, question in lesson.questions().items():
            step = personal_step(lesson.steps[index], name)
            scene, text = step.scene, ""
            if question.check == "best-k":
                k = int(random.integers(1, 30))
                scene = scene.with_model(0, scene.models[0].with_values(k=k))
            elif question.check == "separate":
                scene = replace(
                    scene, guess=tuple(random.normal([2.5, 1.5, 6.2, 5.5], 0.1).tolist())
                )
            elif question.check == "prose":
                text = "A wide margin leaves room for new points. " * int(random.integers(1, 8))
            else:
                text = str(random.choice(["1", "2"] if question.choices else ["0.4", "0.2"]))
            answers[lesson.step_names[index]] = encode_answer(step, Answer(text, scene))
        save_hand_in(folder / f"{name}.hand-in.json", HandIn(lesson.title, name, answers))


def marking_time(lesson: Lesson, students: int) -> float:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_class(folder, lesson, students)
        return median_time(lambda: gradebook_text(mark(lesson, files_in([folder]))), 5, 30)


def main() -> None:
    load_algorithms()
    lesson = bundled_lesson(HOMEWORK)
    marking_time(lesson, 2)  # so that the imports are not counted in the 30's favour
    few, many = (marking_time(lesson, students) for students in (30, 300))
    print_header("30 hand-ins", "300 hand-ins", "Ratio", "Target")
    print_row(duration(few), duration(many), f"{many / few:.1f}", f"at most {TARGET}")


if __name__ == "__main__":
    main()
