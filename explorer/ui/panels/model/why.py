"""Why the probe gets its prediction."""

from explorer.scene.stages.axis_units import plots_predictions
from explorer.ui.panels.model.probe_fields import ProbeFields
from explorer.ui.panels.model.tally import TallyBars
from explorer.ui.panels.registry import WHY_SECTIONS, Sections
from explorer.ui.state.store import Store
from explorer.ui.widgets.panel import Panel
from explorer.ui.widgets.text import paragraph, say, unbroken_terms


class WhyPanel(Panel):
    def __init__(self, store: Store) -> None:
        super().__init__(store, store.explained, store.fitted, store.changed, margin=10)
        self.depend_on(store.explain_worker)
        self.probe = ProbeFields(store)
        self.verdict, self.hint = paragraph("verdict"), paragraph(quiet=True)
        self._tally_title, self.tally = paragraph(quiet=True), TallyBars()
        self.notes, self.working = paragraph(quiet=True), paragraph("working")
        self.sections = Sections(store, WHY_SECTIONS)
        self.add(self.probe, self.verdict, self.hint, self._tally_title, self.tally, self.notes)
        self.add(self.working)
        self.add(self.sections, stretch=1)

    def refresh(self) -> None:
        store, fit = self.store, self.store.shown_fit
        kind, hidden = store.scene.features.kind, store.scene.hides_answer()
        explanation = None if hidden else store.explanation
        self.probe.setVisible(not kind.own_columns)
        self.sections.refresh()
        tallied = explanation is not None and explanation.shows_tally
        self.tally.setVisible(tallied)
        if explanation is None:
            place = "a point" if plots_predictions(store.scene) else kind.probe_place
            noun = store.scene.data.target.noun
            hint = f"Point at {place} to see which {noun} it gets there, and why."
            say(self.hint, "" if hidden else (fit.hint if fit else "") or hint)
            for label in (self.verdict, self._tally_title, self.notes, self.working):
                say(label)
            return
        say(self._tally_title, explanation.tally_title if tallied else "")
        say(self.hint, explanation.hint)
        say(self.verdict, explanation.verdict)
        say(self.notes, *explanation.notes)
        say(self.working, *_spaced(explanation.working))
        if tallied:
            shares = explanation.tally_is_shares
            self.tally.show_tally(explanation.fit.classes, explanation.tally, store.theme, shares)


def _spaced(working: tuple[str, ...]) -> list[str]:
    """A line that ends in a colon opens a new paragraph."""
    gaps = ("\n" * (place > 0 and line.endswith(":")) for place, line in enumerate(working))
    return [gap + unbroken_terms(line) for gap, line in zip(gaps, working, strict=True)]
