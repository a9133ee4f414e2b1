"""The `auth` that Aegra loads for a project that has none of its own."""

import os

from langgraph_sdk import Auth

from surecall.serving.access import identify, parse_tokens

auth = Auth()
_users = parse_tokens(os.environ.get("SURECALL_TOKENS", ""))


@auth.authenticate
async def authenticate(headers: dict[str, str]) -> Auth.types.MinimalUserDict:
    try:
        return {"identity": identify(headers, _users)}
    except PermissionError as error:
        raise Auth.exceptions.HTTPException(401, str(error)) from None
