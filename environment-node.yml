# Node.js, for the browser tests, Azurite and the linters of web/. Building never needs it, so ./dev installs it apart.
name: tieout-node
channels:
  - conda-forge
  - nodefaults
dependencies:
  - nodejs=24
