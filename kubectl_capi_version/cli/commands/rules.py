import click

from kubectl_capi_version.cli import options, terminal, values
from kubectl_capi_version.output.rules import rule_text, rules_document, rules_page, rules_table
from kubectl_capi_version.rules.catalogue import RULES, TOPICS


@click.command()
@click.argument("name", metavar="[RULE]", type=values.RULE, required=False)
@options.output("markdown")
def rules(name: str | None, output: str | None) -> None:
    """List the rules, or show one in full.

    \b
    Examples:
      kubectl capi-version rules
      kubectl capi-version rules stranded-group
    """
    chosen = [RULES[name]] if name else list(RULES.values())
    if output == "markdown":
        terminal.show(rules_page({name: chosen} if name else TOPICS))
    elif output:
        terminal.show_document(rules_document(chosen), output)
    else:
        terminal.show(rule_text(RULES[name]) if name else rules_table(chosen))
