paths:
  dconf: .config/dconf/user
cases:
- rule: gnome.setting("org.gnome.desktop.session idle-delay") == 600 and file_exists(gnome.settings_file)
  pass: [dconf: &ten {dconf: "[org/gnome/desktop/session]\nidle-delay=uint32 600"}]
  fail: [{}, dconf: {dconf: "[org/gnome/desktop/session]\nidle-delay=600"}, dconf: not a database]
- rule: gnome.setting("/org/gnome/desktop/notifications/show-banners") == True
  pass: [{}, dconf: {dconf: "[org/gnome/desktop/notifications/application/vlc]\nshow-banners=false"}]
  fail: [dconf: {dconf: "[org/gnome/desktop/notifications]\nshow-banners=false"}]
- rule: gnome.setting("org.gnome.desktop.interface clock-format") == "24h"
  pass: [dconf: {dconf: "[org/gnome/desktop/interface]\nclock-format='twelve'"}]
  fail: [dconf: {dconf: "[org/gnome/desktop/interface]\nclock-format='12h'"}]
- rule: gnome.setting("org.gnome.Terminal.Legacy.Profile default-size-columns") == 132
  pass:
  - dconf: {dconf: "[org/gnome/terminal/legacy/profiles:/:b1dcc9dd-5262-4d8d-a863-c897e6d979b9]\ndefault-size-columns=132"}
  - dconf: {dconf: "[org/gnome/terminal/legacy/profiles:]\ndefault='a'\n[org/gnome/terminal/legacy/profiles:/:a]\ndefault-size-columns=132"}
  fail: [dconf: {dconf: "[org/gnome/terminal/legacy/profiles:/:a]\ndefault-size-columns=132"}]
- rule: gnome.setting("org.gnome.desktop.peripherals.touchpad tap-to-click") == False
  unknown: [{}]
- rule: gnome.others_unchanged(["org.gnome.desktop.interface cursor-size"])
  before: {dconf: *ten}
  pass: [dconf: {dconf: "[org/gnome/desktop/session]\nidle-delay=uint32 600\n[org/gnome/desktop/interface]\ncursor-size=48\n[org/gnome/control-center]\nlast-panel='a'"}]
  fail: [dconf: {dconf: "[org/gnome/desktop/interface]\ncursor-size=48"}]
- rule: '"vim.desktop" not in gnome.favorites'
  pass: [dconf: {dconf: "[org/gnome/shell]\nfavorite-apps=['gvim.desktop']"}, dconf: {dconf: "[org/gnome/shell]\nfavorite-apps=@as []"}]
  fail: [dconf: {dconf: "[org/gnome/shell]\nfavorite-apps=['vlc.desktop', 'vim.desktop']"}, {}]
- rule: gnome.wallpaper == "~/my sea.png"
  pass: [dconf: {dconf: "[org/gnome/desktop/background]\npicture-uri='file:///home/user/my%20sea.png'"}]
  fail:
  - dconf: {dconf: "[org/gnome/desktop/background]\npicture-uri='file:///home/user/my%20sea.png'\n[org/gnome/desktop/interface]\ncolor-scheme='prefer-dark'"}
- rule: any(each.keys == "Ctrl+Alt+F" and each.command == "nautilus" for each in gnome.shortcuts)
  pass:
  - dconf: {dconf: "[org/gnome/settings-daemon/plugins/media-keys]\ncustom-keybindings=['/a/']\n[a]\nbinding='<Alt><Primary>f'\ncommand='nautilus'"}
  fail:
  - dconf: {dconf: "[org/gnome/settings-daemon/plugins/media-keys]\ncustom-keybindings=['/a/']\n[a]\nbinding='<Control>f'\ncommand='nautilus'"}
  - dconf: {dconf: "[a]\nbinding='<Control><Alt>f'\ncommand='nautilus'"}
