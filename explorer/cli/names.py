"""The names of the program and its commands, which are needed before anything is loaded."""

PROGRAM = "boundary-explorer"

COMMANDS = {
    "describe": "how the file was read",
    "explain": "why a point or a document gets its class",
    "evaluate": "accuracy, baseline, confusion matrix and curves",
    "predict": "a class for each row of a second table",
    "report": "picture, settings, scores and working as .pdf or .html",
    "render": "the canvas as .png, .svg or .pdf",
    "script": "print a scikit-learn script that redraws the scene and prints its cv_accuracy",
    "handout": "a lesson as a PDF, a page per step",
    "mark": "homework hand-ins to a CSV for the gradebook",
}
