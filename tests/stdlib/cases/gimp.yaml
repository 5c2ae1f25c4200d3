paths:
  gimprc: .config/GIMP/2.10/gimprc
  sessionrc: .config/GIMP/2.10/sessionrc
cases:
- rule: gimp.setting("undo-size") == "512M"
  pass: [gimprc: (undo-size 524288k), gimprc: "(undo-size 1M)\n(undo-size 536870912)"]
  fail: [gimprc: (undo-size 512k), gimprc: "# (undo-size 512M)", {}]
- rule: gimp.setting("default-image.width") == 800
  pass: [gimprc: (default-image (width 800) (height 600))]
  fail: [gimprc: (stroke-options (width 800))]
- rule: gimp.setting("single-window-mode") == False
  pass: [sessionrc: (single-window-mode no)]
  fail: [{}, gimprc: (single-window-mode no), .gimp-2.8/sessionrc: (single-window-mode no)]
- rule: gimp.profile == "~/.config/GIMP/2.10" and file_exists(gimp.settings_file)
  pass: [gimprc: "", {gimprc: "", .config/GIMP/3.0/gimprc: "", /usr/bin/gimp-2.10: ""}]
  fail: [{gimprc: "", .config/GIMP/3.0/gimprc: ""}]
- rule: gimp.others_unchanged(["theme"])
  before: {gimprc: (undo-size 64M)}
  pass: [gimprc: (theme "Light") (undo-size 65536k) (stroke-options (width 6))]
  fail: [gimprc: (theme "Light")]
- rule: not any(dock.side == "left" for dock in gimp.docks)
  pass:
  - sessionrc: (session-info "toplevel" (open-on-exit) (gimp-dock (side right)))
  - sessionrc: (session-info "toplevel" (open-on-exit) (gimp-toolbox (side left))) (hide-docks yes)
  - sessionrc: (session-info "toplevel" (open-on-exit) (gimp-toolbox))
  fail:
  - sessionrc: &left (session-info "toplevel" (open-on-exit) (gimp-toolbox (side left)))
  - /etc/gimp/2.0/sessionrc: *left
  unknown: [{}]
- rule: '"histogram-editor" in gimp.dialogs'
  pass:
  - sessionrc: (session-info "toplevel" (open-on-exit) (gimp-dock (book (dockable "gimp-histogram-editor" (tab-style icon)))) (gimp-dock))
  - sessionrc: (session-info "toplevel" (open-on-exit 1) (gimp-toolbox (book (dockable "gimp-histogram-editor")) (book)))
  fail: [sessionrc: *left, sessionrc: (session-info "toplevel" (gimp-dock (book (dockable "gimp-histogram-editor"))))]
