"""Where surecall keeps its files, and the `.env` file that the command reads."""

import os
from pathlib import Path


def home() -> Path:
    """The folder for threads, history and caches. Whoever writes there creates it."""
    if chosen := os.environ.get("SURECALL_HOME", "").strip():
        return Path(chosen).expanduser()
    from platformdirs import user_data_path

    return user_data_path("surecall", appauthor=False)


def load_env_file(path: Path = Path(".env")) -> None:
    """Add the file's settings to the environment. A variable that is already set wins; an empty value sets nothing."""
    if not path.is_file():
        return
    from dotenv import dotenv_values

    try:
        for name, value in dotenv_values(path, encoding="utf-8-sig").items():
            if value:
                os.environ.setdefault(name, value)
    except UnicodeDecodeError:
        raise ValueError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except UnicodeEncodeError:
        raise ValueError(f"{path} has a character that this locale lacks. Set PYTHONUTF8=1.") from None
