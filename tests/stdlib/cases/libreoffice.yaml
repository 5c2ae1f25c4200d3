paths:
  xcu: .config/libreoffice/4/user/registrymodifications.xcu
  added: .config/libreoffice/4/user/uno_packages/cache/uno_packages/lu1.tmp_/Tool.oxt/description.xml
  mark: .config/libreoffice/4/user/uno_packages/cache/uno_packages/lu1.tmp
  removed: .config/libreoffice/4/user/uno_packages/cache/uno_packages/lu1.tmpremoved
cases:
- rule: libreoffice.setting("/org.openoffice.Office.Impress/Grid/Option/SnapToGrid") == False
  pass: [xcu: &impress {registry: {Office.Impress/Grid/Option/SnapToGrid: "false"}}]
  fail: [{}, xcu: &draw {registry: {Office.Draw/Grid/Option/SnapToGrid: "false"}}]
- rule: libreoffice.profile == "~/.config/libreoffice/4/user" and file_exists(libreoffice.settings_file)
  pass: [xcu: *impress]
  fail: [snap/libreoffice/current/.config/libreoffice/4/user/registrymodifications.xcu: *impress]
- rule: libreoffice.others_unchanged(["/org.openoffice.Office.Impress/Grid/Option/SnapToGrid"])
  before: {xcu: *impress}
  pass: [xcu: {registry: {Office.Draw/Grid/Option/SnapToGrid: "true", Office.Common/Misc/FirstRun: "false", Office.Writer/Layout/Other/MeasureUnit: 8}}]
  fail: [xcu: *draw]
- rule: libreoffice.save_format("Writer") == "docx"
  pass:
  - xcu: {registry: {"Setup/Office/Factories/org.openoffice.Setup:Factory['com.sun.star.text.TextDocument']/ooSetupFactoryDefaultFilter": Office Open XML Text}}
  fail:
  - {}
  - xcu: {registry: {"Setup/Office/Factories/org.openoffice.Setup:Factory['com.sun.star.text.TextDocument']/ooSetupFactoryDefaultFilter": MS Word 2007 XML Template}}
- rule: libreoffice.extensions == ["Tool.oxt"]
  pass: [{added: "", mark: ""}]
  fail: [{added: "", mark: "", removed: ""}, {}]
