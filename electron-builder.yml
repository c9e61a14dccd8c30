appId: dev.kochab.app
productName: Kochab
directories:
  output: release

# The packages under "dependencies" come along by themselves. Everything else is bundled into dist/.
files:
  - dist/**
  - "!node_modules/better-sqlite3/{deps,src}/**"
  - "!node_modules/node-addon-api/**"
  - "!node_modules/better-sqlite3/prebuilds/{darwin,linuxmusl}-*"
# The system cannot run or load a file that is inside the archive.
asarUnpack:
  - node_modules/better-sqlite3/prebuilds/**
  - node_modules/@vscode/ripgrep-*/bin/**
# better-sqlite3's N-API binaries load in Electron as they are.
npmRebuild: false
publish: null

win:
  target: [nsis, portable]
nsis:
  oneClick: false
  allowToChangeInstallationDirectory: true
  artifactName: Kochab-Setup-${version}.${ext}
portable:
  artifactName: Kochab-Portable-${version}.${ext}

linux:
  target: [AppImage]
  executableName: kochab
  category: Development
