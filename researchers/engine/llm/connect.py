"""Pick the adapter. The SDKs take seconds to import, so that waits until here."""

from researchers.engine.llm.types import Adapter, ModelChoice


def adapter_for(choice: ModelChoice) -> Adapter:
    if choice.preset.api == "messages":
        from researchers.engine.llm.messages import MessagesAdapter

        return MessagesAdapter(choice)
    if choice.preset.api == "responses":
        from researchers.engine.llm.responses import ResponsesAdapter

        return ResponsesAdapter(choice)
    from researchers.engine.llm.chat import ChatAdapter

    return ChatAdapter(choice)
