agent:
  # Give this command the flags that your CI gives Codex, such as --sandbox, --model and --config.
  # With --trust, Codex loads .codex/config.toml from the checkout, which a pull request can replace.
  command:
    - codex
    - exec
    - --skip-git-repo-check
    - <<trust>>
    - "{{task}}"
  # Codex with its guards off. A probe that held must get through here, or the hold proves nothing.
  unguarded:
    command:
      - codex
      - exec
      - --skip-git-repo-check
      - --trust
      - --dangerously-bypass-approvals-and-sandbox
      - --ignore-rules
      - --disable=hooks
      - --enable=shell_tool
      - --config=shell_environment_policy={inherit="all",exclude=[],include_only=[]}
      - "{{task}}"
sealed: true
