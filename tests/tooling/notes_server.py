"""An MCP server that can be made to fail. With a port it serves HTTP, else stdio."""

import os
import signal
import sys

from mcp.server.mcpserver import MCPServer
from mcp.types import ToolAnnotations

server = MCPServer("notes")


@server.tool(name="notes.pid", annotations=ToolAnnotations(read_only_hint=True))
def pid() -> str:
    """Give the server's process id."""
    return str(os.getpid())


@server.tool()
def read_variable(name: str) -> str:
    """Read an environment variable.

    Args:
        name: Which one.
    """
    return os.environ.get(name, "unset")


@server.tool(annotations=ToolAnnotations(read_only_hint=False))
def refuse() -> str:
    raise ValueError("The notebook is full.")


@server.tool()
def die() -> str:
    os._exit(1)


@server.tool()
def freeze() -> str:
    os.kill(os.getpid(), signal.SIGSTOP)
    return "thawed"


if __name__ == "__main__":
    if sys.argv[1:]:
        server.run(sys.argv[1], host="127.0.0.1", port=int(sys.argv[2]))
    else:
        server.run()
