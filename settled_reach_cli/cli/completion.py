"""Installing completion in PowerShell, where typer's own installer would first loosen the execution policy."""

import os
import subprocess
from pathlib import Path
from urllib.parse import unquote

from typer import _completion_shared

from settled_reach_cli.model.problems import SrError

# PowerShell writes its own profile, so that the file keeps its encoding. The path is escaped to cross any code page.
_ADD_TO_PROFILE = """
$ErrorActionPreference = 'Stop'
$policy = Get-ExecutionPolicy
if ($policy -in 'Restricted', 'AllSigned') { $policy; exit 3 }
if (-not (Test-Path -LiteralPath $PROFILE)) { $null = New-Item -Force -ItemType File -Path $PROFILE }
if (-not (Select-String -Quiet -SimpleMatch -LiteralPath $PROFILE -Pattern $Env:SR_COMPLETION_NAME)) {
    Add-Content -LiteralPath $PROFILE -Value '', $Env:SR_COMPLETION_SCRIPT
}
[uri]::EscapeDataString($PROFILE)
"""


def keep_execution_policy() -> None:
    _completion_shared.install_powershell = _install


def _install(*, prog_name: str, complete_var: str, shell: str) -> Path:
    script = _completion_shared.get_completion_script(prog_name=prog_name, complete_var=complete_var, shell=shell)
    done = subprocess.run(
        [shell, "-NoProfile", "-NonInteractive", "-Command", _ADD_TO_PROFILE],
        env=os.environ | {"SR_COMPLETION_NAME": complete_var, "SR_COMPLETION_SCRIPT": script},
        capture_output=True,
        text=True,
        errors="replace",
    )
    if done.returncode == 3:
        raise SrError(
            f"Your execution policy, {done.stdout.strip()}, would not run a profile, so nothing was installed.",
            f"For this window alone, run `{prog_name} --show-completion | Out-String | Invoke-Expression`.",
        )
    if done.returncode:
        raise SrError(
            f"PowerShell could not add completion to your profile: {done.stderr.strip()}",
            f"Add what `{prog_name} --show-completion` prints to your $PROFILE.",
        )
    return Path(unquote(done.stdout.strip()))
