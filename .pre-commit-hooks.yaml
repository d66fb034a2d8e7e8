- id: gpu-tidy
  name: gpu-tidy
  description: Fails on warnings in HIP and CUDA kernels.
  entry: packaging/pre-commit-hook.sh --quiet --min-severity=warning --warnings-as-errors=*
  language: script
  files: \.(hip|hiph|cu|cuh|c|C|cpp|cc|cxx|h|hh|hpp|hxx)$
  # One run sees all the files, so a header is reported once. gpu-tidy uses every core itself.
  require_serial: true
  # A run that passes may still have a line about code that it could not see.
  verbose: true

- id: gpu-tidy-fix
  name: gpu-tidy --fix
  description: Applies the fixes of warnings that change no result.
  entry: packaging/pre-commit-hook.sh --quiet --min-severity=warning --fix
  language: script
  files: \.(hip|hiph|cu|cuh|c|C|cpp|cc|cxx|h|hh|hpp|hxx)$
  require_serial: true
  verbose: true
