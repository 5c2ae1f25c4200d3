paths:
  user: .config/Code/User/settings.json
  folder: site/.vscode/settings.json
  keys: .config/Code/User/keybindings.json
  storage: .config/Code/User/globalStorage/storage.json
  installed: .vscode/extensions/extensions.json
cases:
- rule: vscode.setting("editor.tabSize", folder="~/site", language="python") == 2
  pass:
  - user: &two {editor.tabSize: 2}
  - {user: {editor.tabSize: 8}, folder: *two}
  - {user: {"[python]": *two}, folder: {editor.tabSize: 8}}
  - user: {"[go][python]": *two}
  fail: [{}, user: {"[go]": *two}, {user: *two, folder: {editor.tabSize: 8}}, site/settings.json: *two, user: "[2]"]
- rule: vscode.setting("editor.minimap.enabled") == True
  pass: [{}, user: '{/* "editor.minimap.enabled": false, */}', user: ""]
  fail: [user: '{"editor.minimap.enabled": true, "editor.minimap.enabled": false,}', user: '{"a": ']
- rule: vscode.setting("editor.minimap.side") == "right"
  pass: [{}, user: {editor: {minimap.side: left}}, user: {editor: {minimap: {side: left}}, editor.minimap.side: right}]
  fail: [user: {editor.minimap.side: left}, user: {editor.minimap: {side: left}}, user: {editor: {minimap: {side: left}}}]
- rule: vscode.setting("workbench.colorTheme") == "Monokai"
  pass: [user: {workbench.colorTheme: Monokai}]
  fail: [{}, user: {workbench.colorTheme: Monokai Dimmed}]
- rule: vscode.setting("files.exclude").get("**/*.pyc") == True and vscode.setting("files.exclude").get("**/.git") == True
  pass: [user: {files.exclude: {"**/*.pyc": true}}]
  fail: [user: {files.exclude: {"**/*.pyc": true, "**/.git": false}}]
- rule: vscode.profile == "~/.config/Code/User" and file_exists(vscode.settings_file)
  pass: [user: {}]
  fail: [.config/VSCodium/User/settings.json: {}]
- rule: vscode.others_unchanged(["editor.tabSize"])
  before: {user: {editor.fontSize: 16}}
  pass: [user: {editor.tabSize: 2, editor.fontSize: 16, editor.minimap.enabled: true, security.workspace.trust.untrustedFiles: open}]
  fail: [user: *two, user: null]
- rule: vscode.shortcut("Ctrl+Shift+J", when=["terminalFocus"]) == "a"
  pass:
  - keys: [{key: ctrl+shift+j, command: b}, &bound {key: shift+ctrl+j, command: a, when: terminalFocus}]
  - keys: [{key: ctrl+shift+j, command: a}, {key: ctrl+shift+j, command: b, when: "!terminalFocus"}]
  - keys: [{key: "ctrl+shift+[KeyJ]", command: a}]
  fail:
  - {}
  - keys: [*bound, {key: ctrl+shift+j, command: b}]
  - keys: [{key: ctrl+shift+j, command: a, when: editorFocus}]
  - keys: [{key: ctrl+k ctrl+shift+j, command: a}]
- rule: not any(each.command == "a" for each in vscode.keybindings)
  pass: [keys: "// none\n", keys: [{key: ctrl+j, command: -a}]]
  fail: [keys: [*bound], keys: '[{"key": "ctrl+j", "command": "a"}}]']
- rule: '"ms-python.python" in vscode.extensions'
  pass:
  - installed: &python [{identifier: {id: MS-Python.python}, relativeLocation: python-1}]
  - .vscode/extensions/python-1/package.json: {publisher: ms-python, name: python}
  fail:
  - {installed: *python, .vscode/extensions/.obsolete: {python-1: true}}
  - {installed: [], .vscode/extensions/python-1/package.json: {publisher: ms-python, name: python}}
- rule: vscode.workspace_folders("~/a/b.code-workspace") == ["~/my api"]
  pass:
  - a/b.code-workspace: {folders: [{path: ../my api/}]}
  - a/b.code-workspace: {folders: [{uri: "file:///home/user/my%20api"}]}
  fail: [a/b.code-workspace: {folders: [{path: my api}]}, a/b.code-workspace: {folders: [{path: ~/my api}]}]
- rule: '"~/site" in vscode.opened'
  pass: [storage: {backupWorkspaces: {workspaces: [], folders: [{folderUri: "file:///home/user/site"}]}}]
  fail: [{}, storage: {backupWorkspaces: {folders: [{folderUri: "file:///home/user"}]}}]
