paths:
  profiles: .thunderbird/profiles.ini
  prefs: .thunderbird/new/prefs.js
  user: .thunderbird/new/user.js
  filters: .thunderbird/new/ImapMail/msgFilterRules.dat
  bills: .thunderbird/new/Mail/Bills
  book: .thunderbird/new/abook.sqlite
always:
  profiles: "[Profile0]\nPath=old\nDefault=1\n[Profile1]\nPath=new\n[Install4F]\nDefault=new\n"
  prefs:
    prefs: &accounts
      mail.accountmanager.accounts: account1,account3,account4
      mail.account.account1.server: server1
      mail.account.account3.server: server3
      mail.account.account3.identities: id2
      mail.account.account4.server: server5
      mail.account.account4.identities: id7
      mail.identity.id2.useremail: Ada@example.org
      mail.identity.id7.useremail: work@example.com
      mail.server.server1.name: Local Folders
      mail.server.server1.hostname: Local Folders
      mail.server.server1.type: none
      mail.server.server1.directory-rel: "[ProfD]Mail"
      mail.server.server3.type: imap
      mail.server.server3.directory-rel: "[ProfD]ImapMail"
      mail.server.server5.type: pop3
cases:
- rule: thunderbird.profile == "~/.thunderbird/new" and file_exists(thunderbird.settings_file)
  pass: [{}]
  fail: [profiles: "[Profile0]\nPath=old\nDefault=1\n[Profile1]\nPath=new\n", profiles: null]
- rule: thunderbird.setting("mail.biff.play_sound") == False
  pass: [user: &silent {prefs: {mail.biff.play_sound: false}}, prefs: *silent]
  fail:
  - {}
  - .thunderbird/old/prefs.js: *silent
  - {prefs: *silent, user: {prefs: {mail.biff.play_sound: true}}}
  - prefs: {prefs: {mail.biff.play_sound: "false"}}
- rule: thunderbird.setting("mail.identity.default.auto_quote") == False
  pass:
  - user: {prefs: {mail.identity.id2.auto_quote: false}}
  - user: {prefs: {mail.identity.default.auto_quote: false}}
  - user: {prefs: {mail.accountmanager.defaultaccount: account4, mail.identity.id7.auto_quote: false}}
  fail:
  - user: {prefs: {mail.identity.id7.auto_quote: false}}
  - user: {prefs: {mail.identity.default.auto_quote: false, mail.identity.id2.auto_quote: true}}
- rule: thunderbird.setting("mail.server.default.check_time", "work@example.com") == 5
  pass: [user: {prefs: {mail.server.server5.check_time: 5}}]
  fail: [user: {prefs: {mail.server.server3.check_time: 5}}]
- rule: thunderbird.setting("mail.smtpserver.default.port", "work@example.com") == 465
  pass: [user: {prefs: {mail.smtp.defaultserver: smtp2, mail.smtpserver.smtp2.port: 465}}]
  fail: [user: {prefs: {mail.smtp.defaultserver: smtp2, mail.smtpserver.smtp2.port: 465, mail.identity.id7.smtpServer: smtp3}}]
- rule: thunderbird.others_unchanged(["mail.identity.default.htmlSigText"], "work@example.com")
  before: {}
  pass:
  - prefs: {prefs: {<<: *accounts, mail.identity.id7.htmlSigText: A, mail.identity.id7.htmlSigFormat: true}}
  - prefs: {prefs: {<<: *accounts, mail.accountmanager.defaultaccount: account3, mail.server.server3.nextFilterTime: 9}}
  fail: [prefs: {prefs: {<<: *accounts, mail.identity.id2.htmlSigText: A}}]
- rule: thunderbird.others_unchanged()
  before: {prefs: {prefs: {mail.accountmanager.defaultaccount: account3}}}
  fail: [prefs: {prefs: {mail.accountmanager.defaultaccount: account4}}]
- rule: thunderbird.identity("ada@example.org").signature == "Ada\nR & D"
  pass:
  - user: {prefs: {mail.identity.id2.htmlSigText: "Ada \nR & D\n"}}
  - user: {prefs: {mail.identity.id2.htmlSigText: "<b>Ada</b><br>R &amp; D", mail.identity.id2.htmlSigFormat: true}}
  - {user: {prefs: {mail.identity.id2.attach_signature: true, mail.identity.id2.sig_file: /home/user/sig}}, sig: "Ada\nR & D\n"}
  fail:
  - user: {prefs: {mail.identity.id2.htmlSigText: "Ada<br>R & D"}}
  - user: {prefs: {mail.identity.id2.htmlSigText: "Ada\nR & D", mail.identity.id2.htmlSigFormat: true}}
  - user: {prefs: {mail.identity.id7.htmlSigText: "Ada\nR & D"}}
- rule: not any(each.email == "work@example.com" for each in thunderbird.identities)
  pass: [user: &removed {prefs: {mail.accountmanager.accounts: "account1,account3"}}]
  fail: [{}]
- rule: '[each.type for each in thunderbird.accounts] == ["none", "imap"]'
  pass: [user: *removed]
  fail: [{}]
- rule: any(each.host == "smtp.example.org" for each in thunderbird.outgoing_servers)
  pass: [user: {prefs: {mail.smtpservers: smtp1, mail.smtpserver.smtp1.hostname: smtp.example.org}}]
  fail: [user: {prefs: {mail.smtpserver.smtp1.hostname: smtp.example.org}}]
- rule: thunderbird.folders() == ["Bills", "Bills/Gas"]
  pass:
  - {bills: "", .thunderbird/new/Mail/Bills.msf: "", .thunderbird/new/Mail/Bills.sbd/Gas: ""}
  - {.thunderbird/new/Mail/Bills/cur/1.eml: "", .thunderbird/new/Mail/Bills.sbd/Gas/cur/2.eml: ""}
  fail: [{bills: "", .thunderbird/new/Mail/Gas: ""}, {bills: "", .thunderbird/new/Mail/Bills.sbd/Gas.msf: ""}]
- rule: '[(m.sender, m.subject) for m in thunderbird.mail("Bills")] == [("gas@example.com", "Grüße")]'
  pass:
  - bills: "From - x\r\nFrom: Gas <GAS@example.com>\r\nSubject: =?utf-8?q?Gr=C3=BC=C3=9Fe?=\r\n\r\nFrom now on\r\n"
  - .thunderbird/new/Mail/Bills/cur/1.eml: "From: gas@example.com\nSubject: Grüße\n\nA\n"
  fail:
  - bills: "From - x\nX-Mozilla-Status: 0009\nFrom: gas@example.com\nSubject: Grüße\n\nA\n"
  - bills: "From - x\nFrom: \"gas@example.com\" <a@example.org>\nSubject: Grüße\n\nA\n"
  - {}
- rule: thunderbird.mail("INBOX", "ada@example.org") == []
  unknown: [{}]
- rule: >-
    any(f.enabled and f.on_new_mail and [(c.field, c.value) for c in f.conditions] == [("subject", "a, (b)")]
    and [(a.action, a.value) for a in f.actions] == [("Mark read", ""), ("Move to folder", "Local Folders/My Bills")]
    for f in thunderbird.filters("ada@example.org"))
  pass:
  - filters: |
      version="9"
      name="Other"
      enabled="no"
      name="Bills"
      enabled="yes"
      type="17"
      action="Mark read"
      action="Move to folder"
      actionValue="mailbox://nobody@Local%20Folders/My%20Bills"
      condition="AND (subject,contains,\"a, (b)\")"
  fail:
  - {}
  - filters: |
      name="Bills"
      enabled="yes"
      type="16"
      action="Mark read"
      action="Move to folder"
      actionValue="mailbox://nobody@Local%20Folders/My%20Bills"
      condition="AND (subject,contains,\"a, (b)\")"
- rule: any(card.name == "Bo" and card.email == "bo@example.com" for card in thunderbird.contacts)
  pass:
  - book: {sqlite: "create table properties(card, name, value); insert into properties values (1, 'DisplayName', 'Bo'), (1, 'PrimaryEmail', 'Bo@example.com')"}
  fail:
  - book: {sqlite: "create table properties(card, name, value); insert into properties values (1, 'DisplayName', 'Bo'), (2, 'PrimaryEmail', 'bo@example.com')"}
- rule: thunderbird.setting("mail.server.default.check_new_mail", "ada@example.org") == False
  pass: [prefs: {prefs: {<<: *accounts, mail.server.server3.check_new_mail: false}}]
  fail: [{}]
