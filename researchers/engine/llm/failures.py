"""Turn whatever went wrong with a request into its cause and its remedy."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any
from urllib.parse import urlsplit

import httpx2

from research.core.text import plain
from research.sources.client import retry_after
from researchers.engine.llm.types import ModelChoice, ModelError, TooLongError

_NO_CREDIT = re.compile(r"(?i)insufficient[ _](quota|balance|credits)|credit balance")
_BAD_KEY = re.compile(r"(?i)api[ _]key[ _](not valid|invalid|expired)|valid api key")
_TOO_LONG = re.compile(r"(?i)context[ _](length|size|window)|prompt is too long|input token count")
_WINDOW = re.compile(r"(?i)(?:n_ctx\W+|context (?:length|size|window)(?: is| of)? \(?|tokens > )(\d{3,8})")


@contextmanager
def explained(choice: ModelChoice, sdk: Any) -> Iterator[None]:
    """Around a request and the reading of its reply. `sdk` is openai or anthropic, whose errors have the same names."""
    host = urlsplit(choice.address).netloc
    try:
        yield
    except sdk.APIStatusError as error:
        wait = retry_after(error.response.headers.get("retry-after")) or _retry_delay(error.body)
        raise refusal(choice, error.status_code, error.body, wait) from None
    except sdk.APIConnectionError as error:
        if isinstance(error.__cause__, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError):
            raise ModelError(
                f"The model at {host} could not be reached. Check that it is running, and its address in Settings "
                "(or DESK_MODEL_URL).",
                retry=True,
            ) from None
        # The request may have arrived, and so may be charged for.
        if isinstance(error, sdk.APITimeoutError):
            raise ModelError(
                "The model did not answer in time. Try again, or choose a lower effort or a faster model.", billed=True
            ) from None
        raise ModelError(
            f"The connection to {host} broke before the reply. Try again.", retry=True, billed=True
        ) from None
    except (ValueError, LookupError, TypeError, AttributeError):
        raise ModelError(
            f"What {host} sent is not a model's reply. Check the provider and the address in Settings; "
            "a Chat Completions address usually ends in /v1.",
            billed=True,
        ) from None


def refusal(choice: ModelChoice, status: int, body: Any, wait: float = 0) -> ModelError:
    whole, said = str(body), _said(choice, body)
    if status == 401 or (status in (400, 403) and _BAD_KEY.search(whole)):
        # What the provider said is left out: some quote part of the key.
        return ModelError(
            f"The model's provider refused the key ({status}). Enter a valid API key in Settings, or correct "
            f"{_key_variable(choice)}."
        )
    if status == 402 or _NO_CREDIT.search(whole):
        return ModelError(f"The account at the model's provider is out of credit ({status}). Add credit there.{said}")
    if status == 413 or (status in (400, 422) and _TOO_LONG.search(whole)):
        return TooLongError(int(found[1]) if (found := _WINDOW.search(whole)) else None)
    if status == 429:
        return ModelError(
            f"The model's provider is limiting the rate of requests (429). Wait a few minutes and try again.{said}",
            retry=True,
            wait=wait,
        )
    if status >= 500 or status == 408:
        return ModelError(
            f"The model's provider is failing or overloaded ({status}). Try again later.{said}", retry=True, wait=wait
        )
    if status < 400:
        return ModelError(
            f"The model's address redirects elsewhere ({status}), and the key does not follow. "
            "Enter the final address in Settings."
        )
    remedy = {
        403: f"Check that the key may use {choice.name}.",
        404: f"It does not know {choice.name}, or the address is wrong. Check both in Settings.",
    }.get(status, "Check in Settings that the model takes tools and the chosen effort.")
    return ModelError(f"The model's provider refused the request ({status}). {remedy}{said}")


def _retry_delay(body: Any) -> float:
    """Gemini gives its wait among the error's details, as "27s"."""
    if isinstance(body, dict):
        with suppress(KeyError, AttributeError, ValueError):
            return float(body["retryDelay"].removesuffix("s"))
        body = list(body.values())
    return max(map(_retry_delay, body), default=0) if isinstance(body, list) else 0


def _key_variable(choice: ModelChoice) -> str:
    own = f"{choice.provider.upper()}_API_KEY or " if choice.provider in ("anthropic", "openai") else ""
    return f"{own}DESK_MODEL_KEY"


def _said(choice: ModelChoice, body: Any) -> str:
    """The provider's own words, wherever it nests them. Gemini wraps its error in a list."""
    while body and isinstance(body, list | dict):
        body = body[0] if isinstance(body, list) else body.get("error") or body.get("message") or body.get("detail")
    text = str(body or "")
    text = plain(text.replace(choice.key, "[key]") if choice.key else text, 300)
    return f" It said: “{text}”" if text else ""
