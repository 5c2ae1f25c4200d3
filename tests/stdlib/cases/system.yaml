paths:
  info: .local/share/Trash/info/a b.2.txt.trashinfo
  trashed: .local/share/Trash/files/a b.2.txt
  mime: .config/mimeapps.list
  start: .config/autostart/a.desktop
cases:
- rule: any(item.original == "~/a b.txt" and file(item.path).text == "x" for item in system.trash)
  pass: [{info: &info "[Trash Info]\nPath=/home/user/a%20b.txt\n", trashed: x}]
  fail: [info: *info, trashed: x, {info: "[Trash Info]\nPath=/home/user/old/a%20b.txt\n", trashed: x}]
- rule: system.default_app("video/mp4") == "vlc.desktop"
  pass: [mime: "[Default Applications]\nvideo/mp4=vlc.desktop;mpv.desktop;\n"]
  fail:
  - mime: "[Default Applications]\nvideo/mp4=mpv.desktop;vlc.desktop;\n"
  - mime: "[Added Associations]\nvideo/mp4=vlc.desktop;\n"
- rule: any(entry.command == "vlc" for entry in system.autostart)
  pass: [start: "[Desktop Entry]\nExec=vlc\nNoDisplay=true\n", /etc/xdg/autostart/a.desktop: &starts "[Desktop Entry]\nExec=vlc\n"]
  fail:
  - start: "[Desktop Entry]\nExec=vlc\nX-GNOME-Autostart-enabled=false\n"
  - {start: "[Desktop Entry]\nHidden=true\n", /etc/xdg/autostart/a.desktop: *starts}
- rule: system.installed("vlc")
  pass: [/var/lib/dpkg/status: "Package: vlc\nStatus: install ok installed\n", /snap/vlc/current/a: ""]
  fail: [/var/lib/dpkg/status: "Package: vlc\nStatus: deinstall ok config-files\n\nPackage: vlc-data\nStatus: install ok installed\n"]
  unknown: [{}]
- rule: any(user.name == "bo" and user.home == "/home/b" and "sudo" in user.groups for user in system.users)
  pass: [{/etc/passwd: &bo "bo:x:1001:1001::/home/b:/bin/sh\n", /etc/group: "sudo:x:27:ada,bo\n"}]
  fail: [{/etc/passwd: *bo, /etc/group: "sudo:x:27:bob\n"}]
- rule: system.timezone == "Europe/Oslo"
  pass: [/etc/timezone: "Europe/Oslo\n"]
  fail: [/etc/timezone: "Europe/Rome\n"]
- rule: system.variable("EDITOR") == "vim"
  pass:
  - .bashrc: "case $- in *i*) ;; *) return;; esac\nexport EDITOR=nano\nEDITOR='vim' # mine\n"
  - {.bashrc: "if [ -f ~/.more ]; then\n  . ~/.more\nfi\n", .more: "E=vi\nexport EDITOR=\"${E}m\"\n"}
  fail:
  - .bashrc: EDITOR=vim
  - .bashrc: "export EDITOR=vim\nunset EDITOR"
  - .bashrc: "f() { export EDITOR=vim; }"
  - .bashrc: "cat <<END\nexport EDITOR=vim\nEND\n"
  - .bash_aliases: export EDITOR=vim
  unknown: [.bashrc: export EDITOR=$(which vim), .bashrc: "which vim && export EDITOR=vim"]
- rule: '"/home/user/bin" in system.variable("PATH").split(":")'
  pass: [.bashrc: "export PATH=$PATH:~/bin", .bashrc: 'PATH="$HOME/bin:$PATH"']
  fail: [.bashrc: "export PATH='$HOME/bin':$PATH"]
- rule: system.alias("ll") == "ls -l"
  pass: [.bashrc: "alias ll='ls -a'\nalias ll=\"ls -l\""]
  fail: [.bashrc: "alias ll='ls -l'\nunalias ll", .bashrc: "# alias ll='ls -l'"]
- rule: system.ran(r"^kill\b")
  pass: [.bash_history: "#1700000000\nkill 12\n"]
  fail: [{}, .bash_history: "echo kill\n"]
- rule: system.vim_option("number") == True
  pass: [.vimrc: set ts=4 nu, .vimrc: ':set nonumber | set number " on', .vimrc: "set nu!", .vim/vimrc: set number]
  fail:
  - .vimrc: '" set number'
  - .vimrc: "set number\nset nonu"
  - .vimrc: set relativenumber numberwidth=4
  - .vimrc: "map <F2> :set number<CR>"
  - .vimrc: autocmd FileType python set number
  unknown: [.vimrc: "if has('gui')\nset number\nendif"]
- rule: system.vim_option("tabstop") == 4
  pass: [.vimrc: set ts=4]
  fail: [{}, .vimrc: set softtabstop=4]
