"""The forms of Researcher › Settings."""

from typing import Any

from django import forms

from desk.actions.connections import LEAST_WINDOW, MOST_WINDOW
from desk.actions.settings import MOST_DOLLARS, MOST_TURNS
from researchers.engine.llm.presets import Preset

_EFFORT_LABELS = {"none": "No thinking", "xhigh": "Extra high", "max": "Maximum"}


def _dollars(label: str, help_text: str = "", *, required: bool = True) -> forms.DecimalField:
    return forms.DecimalField(
        label=label, help_text=help_text, min_value=0, max_value=MOST_DOLLARS, decimal_places=4, required=required
    )


class ConfirmedForm(forms.Form):
    """Ends in the field for the code, or for the password until there is an authenticator."""

    asked_for = ""

    def __init__(self, *arguments: Any, proof: str, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.fields["code"] = forms.CharField(
            label=f"Your {proof}",
            help_text=self.asked_for,
            required=False,
            strip=False,
            max_length=1000,
            widget=forms.TextInput({"inputmode": "numeric", "autocomplete": "one-time-code"})
            if proof == "code"
            # A browser that filled this in by itself would give the password away to whoever sits down.
            else forms.PasswordInput({"autocomplete": "new-password"}),
        )


class LimitsForm(ConfirmedForm):
    asked_for = "Only to raise a limit."

    daily_budget_usd = _dollars("Daily budget, $", "For all model work together, until midnight in Chicago.")
    run_cap_usd = _dollars("Cap per run, $", "For one brief, answer, study or digest.")
    turn_cap = forms.IntegerField(
        label="Turn cap", help_text="Requests to the model in one run.", min_value=1, max_value=MOST_TURNS
    )


class SwitchForm(ConfirmedForm):
    asked_for = "Only for a dearer model or a higher effort."

    ref = forms.CharField()


class ConnectionForm(ConfirmedForm):
    field_order = ["name", "url", "key", "effort", "price_in", "price_out", "context_tokens"]

    name = forms.RegexField(
        r"^[!-~]*$",
        label="Model",
        error_messages={"invalid": "Enter the model's id, such as claude-fable-5-1. It has no spaces."},
        required=False,
        strip=True,
        max_length=150,
        widget=forms.TextInput({"list": "model-names", "autocomplete": "off"}),
    )
    url = forms.CharField(
        label="Address",
        help_text="The key and your holdings are sent there.",
        required=False,
        max_length=500,
        widget=forms.TextInput({"inputmode": "url"}),
    )
    key = forms.CharField(
        label="API key",
        help_text="It is never shown again.",
        required=False,
        max_length=2000,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )
    price_in = _dollars("Input price", "Dollars per million tokens. Empty for the listed price.", required=False)
    price_out = _dollars("Output price", required=False)
    context_tokens = forms.IntegerField(
        label="Context window",
        help_text="In tokens, for a small model. The dossier is shortened to fit.",
        required=False,
        min_value=LEAST_WINDOW,
        max_value=MOST_WINDOW,
    )

    def __init__(self, *arguments: Any, preset: Preset, has_key: bool, **options: Any) -> None:
        super().__init__(*arguments, **options)
        if has_key:
            self.fields["key"].help_text = "Empty keeps the stored key. A new one takes its place."
        if preset.efforts:
            default = "Default (no thinking)" if preset.default_effort == "none" else "The model's default"
            efforts = [("", default), *((each, _EFFORT_LABELS.get(each, each.title())) for each in preset.efforts)]
            self.fields["effort"] = forms.ChoiceField(
                choices=efforts, required=False, help_text="More thinking costs more."
            )
        self.order_fields(self.field_order)


class EnrolmentForm(forms.Form):
    code = forms.CharField(
        label="The code that the app shows",
        max_length=20,
        widget=forms.TextInput({"inputmode": "numeric", "autocomplete": "one-time-code"}),
    )
