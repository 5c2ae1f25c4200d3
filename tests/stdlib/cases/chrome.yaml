paths:
  state: .config/google-chrome/Local State
  prefs: .config/google-chrome/Default/Preferences
  secure: .config/google-chrome/Default/Secure Preferences
  work: .config/google-chrome/Profile 1/Preferences
  bookmarks: .config/google-chrome/Default/Bookmarks
  history: .config/google-chrome/Default/History
  cookies: .config/google-chrome/Default/Cookies
  session: .config/google-chrome/Default/Sessions/Session_2
  old session: .config/google-chrome/Default/Sessions/Session_1
always:
  prefs: {}
cases:
- rule: chrome.setting("credentials_enable_service") == False
  pass:
  - prefs: &off {credentials_enable_service: false}
  - {prefs: null, snap/chromium/common/chromium/Default/Preferences: *off}
  - {state: {profile: {last_used: Profile 1}}, work: *off}
  - prefs: null
    .config/google-chrome/NativeMessagingHosts/helper.json: {}
    .config/chromium/Local State: {}
    .config/chromium/Default/Preferences: *off
  fail:
  - {}
  - prefs: {credentials_enable_service: "false"}
  - prefs: '{"credentials_enable_service": false'
  - work: *off
- rule: chrome.setting("credentials_enable_service") == False
  before: {state: {}}
  fail:
  - {state: {profile: {last_used: Profile 1}}, work: *off}
  - {state: null, prefs: null, .config/chromium/Local State: {}, .config/chromium/Default/Preferences: *off}
- rule: chrome.setting("hardware_acceleration_mode.enabled") == False
  pass: [state: {hardware_acceleration_mode: {enabled: false}}]
  fail: [prefs: {hardware_acceleration_mode: {enabled: false}}]
- rule: chrome.setting("download.default_directory") == "~/Desktop"
  pass: [prefs: {download: {default_directory: /home/user/Desktop/}}]
  fail: [{}, prefs: {download: {default_directory: /home/user/Desktop/new}}]
- rule: chrome.setting("enable_do_not_trak") != True
  unknown: [{}]
- rule: chrome.setting("enable_do_not_track", profile="work") == True
  pass: [{state: &two {profile: {info_cache: {Default: {name: Ada}, Profile 1: {name: Work}}}}, work: &dnt {enable_do_not_track: true}}]
  fail: [{state: *two, prefs: *dnt, work: {}}, prefs: *dnt]
- rule: '"Work" in chrome.profiles.values() and chrome.folder("Work").endswith("/Profile 1")'
  pass: [state: *two]
  fail: [state: {profile: {info_cache: {Default: {name: Work}}}}]
- rule: chrome.profile_name() == "Ada"
  pass: [state: *two, prefs: {profile: {name: Ada}}]
  fail: [{state: {profile: {info_cache: {Default: {name: Bo}}}}, prefs: {profile: {name: Ada}}}]
- rule: chrome.profile_name("Work") == "Office"
  before: {state: *two}
  pass: [state: {profile: {info_cache: {Default: {name: Ada}, Profile 1: {name: Office}}}}]
  fail: [state: {profile: {info_cache: {Default: {name: Office}, Profile 1: {name: Work}}}}]
- rule: file_exists(chrome.settings_file())
  pass: [{}]
  fail: [{prefs: null, work: {}}]
- rule: chrome.others_unchanged(["enable_do_not_track"])
  before: {prefs: {homepage: "https://example.com"}}
  pass:
  - prefs: {homepage: "https://example.com", enable_do_not_track: true, sessions: {session_data_status: 3}}
  - prefs: {homepage: "https://example.com", credentials_enable_service: true, intl: {selected_languages: en}}
  fail: [prefs: *dnt, prefs: {homepage: "https://example.com", credentials_enable_service: false}, prefs: null]
- rule: chrome.others_unchanged()
  before: {prefs: null}
  pass: [prefs: *dnt]
- rule: chrome.startup_pages() == ["example.com/a"]
  pass:
  - prefs: &start {session: {restore_on_startup: 4, startup_urls: ["https://www.example.com/a/"]}}
  - secure: *start
  fail:
  - prefs: {session: {restore_on_startup: 1, startup_urls: ["https://example.com/a"]}}
  - prefs: {session: {restore_on_startup: 4, startup_urls: ["https://example.com/ab"]}}
- rule: chrome.safe_browsing() == "Standard"
  pass: [{}, prefs: {safebrowsing: {enabled: true, enhanced: false}}]
  fail: [prefs: {safebrowsing: {enhanced: true}}, prefs: {safebrowsing: {enabled: false}}]
- rule: chrome.search_engine().site == "bing.com"
  pass:
  - prefs: {default_search_provider_data: {template_url_data: {short_name: Microsoft Bing, url: "https://www.bing.com/search?q={searchTerms}"}}}
  fail:
  - {}
  - prefs: {default_search_provider_data: {template_url_data: {short_name: Bing, url: "https://example.com/?bing.com"}}}
- rule: chrome.flag("smooth-scrolling") == 2
  pass: [state: {browser: {enabled_labs_experiments: [smooth-scrolling@2]}}]
  fail: [state: {browser: {enabled_labs_experiments: [smooth-scrolling@1, not-smooth-scrolling@2]}}]
- rule: chrome.permission("camera", "meet.example.com") == "block"
  pass:
  - prefs: {profile: {content_settings: {exceptions: {media_stream_camera: {"https://meet.example.com:443,*": {setting: 2}}}}}}
  - prefs: {profile: {content_settings: {exceptions: {media_stream_camera: {"[*.]example.com,*": {setting: 2}}}}}}
  - prefs: {profile: {default_content_setting_values: {media_stream_camera: 2}}}
  fail:
  - {}
  - prefs: {profile: {content_settings: {exceptions: {media_stream_mic: {"https://meet.example.com:443,*": {setting: 2}}}}}}
  - prefs: {profile: {content_settings: {exceptions: {media_stream_camera: {"http://meet.example.com:80,*": {setting: 2}}}}}}
  - prefs: {profile: {content_settings: {exceptions: {media_stream_camera: {"[*.]example.com,*": {setting: 2}, "meet.example.com,*": {setting: 1}}}}}}
- rule: any(b.url == "https://example.com/tea" and b.folder == "Bookmarks bar/Shops" for b in chrome.bookmarks())
  pass:
  - bookmarks: {roots: {bookmark_bar: {children: [&shops {type: folder, name: Shops, children: [&tea {type: url, name: Tea, url: "https://example.com/tea/"}]}]}}}
  fail:
  - {}
  - bookmarks: {roots: {other: {children: [*shops]}}}
  - bookmarks: {roots: {bookmark_bar: {children: [&empty {type: folder, name: Shops, children: []}, *tea]}}}
- rule: '"Bookmarks bar/Shops" in chrome.bookmark_folders()'
  pass: [bookmarks: {roots: {bookmark_bar: {children: [*empty]}}}]
  fail: [bookmarks: {roots: {bookmark_bar: {children: [{type: url, name: Shops, url: "https://example.com"}]}}}]
- rule: not any(url(page.url).on("example.com") for page in chrome.history())
  pass:
  - history: {sqlite: "create table urls as select 1 id, 'https://notexample.com/?q=example.com' url, null title, 1 last_visit_time; create table visits as select 1 url"}
  fail:
  - history: {sqlite: "create table urls as select 1 id, 'https://m.example.com/' url, 'A' title, 1 last_visit_time; create table visits as select 1 url"}
  - history: not a database
  - prefs: null
- rule: not any(url(cookie.host).on("example.com") for cookie in chrome.cookies())
  pass: [cookies: {sqlite: "create table cookies as select '.example.org' host_key, 'id' name"}]
  fail:
  - cookies: &cookie {sqlite: "create table cookies as select '.example.com' host_key, 'id' name"}
  - .config/google-chrome/Default/Network/Cookies: *cookie
- rule: any(e.path == "~/hello" and e.enabled and e.name == "Hello" for e in chrome.extensions())
  pass:
  - {prefs: {extensions: {settings: {abc: {path: /home/user/hello, location: 4}}}}, hello/manifest.json: {name: Hello}}
  fail:
  - {prefs: {extensions: {settings: {abc: {path: /home/user/hello, location: 4, disable_reasons: [1]}}}}, hello/manifest.json: {name: Hello}}
  - hello/manifest.json: {name: Hello}
- rule: '[tab.url for tab in chrome.tabs] == ["example.com", "example.org"]'
  pass: [session: &tabs {tabs: [{url: "https://example.com/"}, {url: "https://example.org/#top", active: true}]}]
  fail:
  - {old session: *tabs, session: {tabs: [{url: "https://example.com/"}, {url: "https://example.org/", closed: true}]}}
  - session: not a session
  unknown: [{}]
- rule: chrome.active_tab.url == "https://example.org"
  pass: [session: *tabs]
  fail: [session: {tabs: [{url: "https://example.com/", active: true}, {url: "https://example.org/"}]}]
- rule: chrome.zoom("https://example.com/tea") == 150 and chrome.zoom() == 100
  pass:
  - .config/google-chrome/Default/Preferences: {partition: {per_host_zoom_levels: {x: {example.com: {zoom_level: 2.223901}}}}}
  - .config/google-chrome/Default/Preferences: {partition: {per_host_zoom_levels: {x: {www.example.com: 2.223901}}}}
  fail:
  - {}
  - .config/google-chrome/Default/Preferences: {partition: {per_host_zoom_levels: {x: {shop.example.com: 2.223901}}}}
  - .config/google-chrome/Default/Preferences: {partition: {default_zoom_level: {x: 2.223901}}}
