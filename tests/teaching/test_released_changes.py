from explorer.teaching.homework.hand_in import decode_answer, load_hand_in
from explorer.teaching.lessons.file import load_lesson
from tests.scene.test_data_change import assert_is_the_edited_table
from tests.scene.test_file import FIXTURES


def test_edited_points_open_from_a_lesson_of_version_2_and_a_hand_in_of_version_1():
    lesson = load_lesson(FIXTURES / "autosave-v2" / "small" / "lesson.json")
    hand_in = load_hand_in(FIXTURES / "hand-in-v1-edited.json", lesson)
    assert_is_the_edited_table(lesson.steps[1].scene.data)
    assert_is_the_edited_table(decode_answer(lesson.steps[0], hand_in.answers["start"]).scene.data)
