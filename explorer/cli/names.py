"""The names of the program and its commands, which are needed before anything is loaded."""

from explorer.extensions import has_teaching

PROGRAM = "boundary-explorer"

COMMANDS = {
    "describe": "how the file was read",
    "explain": "why a point or a document gets its class",
    "evaluate": "accuracy, baseline, confusion matrix and curves",
    "predict": "a class for each row of a second table",
    "report": "picture, settings, scores and working as .pdf or .html",
    "render": "the canvas as .png, .svg or .pdf",
    "script": "print a scikit-learn script that redraws the scene and prints its cv_accuracy",
}
if has_teaching():
    COMMANDS["handout"] = "a lesson as a PDF, a page per step"
    COMMANDS["mark"] = "homework hand-ins to a CSV for the gradebook"
