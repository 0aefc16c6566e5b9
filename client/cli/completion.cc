#include "client/cli/completion.h"

#include <fmt/core.h>

#include <CLI/CLI.hpp>

namespace farlight::cli {
namespace {

// A case for the command, after those of the commands inside it.
std::string CasesOf(const CLI::App& command, const std::string& path, std::string options) {
  for (const CLI::Option* option : command.get_options()) {
    if (!option->get_lnames().empty() && !option->get_group().empty())
      options += " --" + option->get_lnames()[0];
  }
  std::string cases;
  std::string commands;
  for (const CLI::App* inner : command.get_subcommands({})) {
    cases += CasesOf(*inner, path + inner->get_name() + " ", options);
    commands += " " + inner->get_name();
  }
  return cases + fmt::format("    '{}'*) options='{}' commands='{}' ;;\n", path, options, commands);
}

}  // namespace

std::string CompletionScript(const CLI::App& app) {
  return fmt::format(
      R"sh([ -z "${{ZSH_VERSION:-}}" ] || {{
  autoload -U compinit bashcompinit
  typeset -f compdef >/dev/null || compinit
  bashcompinit
}}
_farlight() {{
  local options commands word=${{COMP_WORDS[COMP_CWORD]}}
  case "${{COMP_WORDS[*]:1:$((COMP_CWORD - 1))}} " in
{}  esac
  [[ $word == -* ]] && commands=$options
  COMPREPLY=($(compgen -W "$commands" -- "$word"))
}}
complete -o default -F _farlight farlight
)sh",
      CasesOf(app, "", ""));
}

}  // namespace farlight::cli
