packages:
  - packages/*
  - apps/*

# Siblings are peers with plain ranges, so that packed tarballs install together.
linkWorkspacePackages: true
autoInstallPeers: false
verifyDepsBeforeRun: false
strictDepBuilds: false
