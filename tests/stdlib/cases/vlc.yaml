paths:
  vlcrc: .config/vlc/vlcrc
  snap: snap/vlc/common/vlcrc
cases:
- rule: vlc.setting("qt-continue") == 2
  pass: [vlcrc: "\uFEFF[qt] # Qt\nqt-continue=0\n[core]\nqt-continue=2\n", snap: qt-continue=2]
  fail: [{}, vlcrc: "#qt-continue=2", vlcrc: qt-continue = 2, {snap: "", vlcrc: qt-continue=2}]
- rule: vlc.setting("video-title-show") == True
  pass: [{}, vlcrc: "#video-title-show=0"]
  fail: [vlcrc: video-title-show=0, vlcrc: video-title-show=true]
- rule: vlc.setting("snapshot-path") == "~/Pictures"
  pass: [vlcrc: snapshot-path=/home/user/Pictures/]
  fail: [vlcrc: snapshot-path=/home/user/pictures, vlcrc: input-record-path=/home/user/Pictures]
- rule: vlc.settings_file == "~/.config/vlc/vlcrc"
  pass: [{}]
  fail: [snap: ""]
- rule: vlc.settings_file == "~/.config/vlc/vlcrc"
  before: {vlcrc: ""}
  pass: [{vlcrc: "", snap: ""}]
- rule: vlc.others_unchanged(["loop"])
  before: {vlcrc: "rate=1.5\n"}
  pass: [vlcrc: "loop=1\nrate=1.5\nqt-continue=1\nvod-server=any\n", vlcrc: "rate=1.500000\ngain=1.000000\n"]
  fail: [vlcrc: loop=1, vlcrc: "rate=1.5\nrandom=1"]
