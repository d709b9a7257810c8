# Functions of AMPEL's plugins. Each probe calls its function, so do not declare any that use the network.
name: ampel-plugins
decl:
  - {name: cvss, ident: {}}
  - name: cvss.score
    function: {overloads: [{overload_id: cvss_score, params: [string]}]}
  - name: cvss.get
    function: {overloads: [{overload_id: cvss_get, params: [string, string]}]}

  - {name: hasher, ident: {}}
  - name: hasher.sha256
    function: {overloads: [{overload_id: hasher_sha256, params: [string]}]}

  - {name: osv, ident: {}}
  - name: osv.vulns
    function: {overloads: [{overload_id: osv_vulns, params: [dyn]}]}
  - name: osv.ids
    function: {overloads: [{overload_id: osv_ids, params: [dyn]}]}
  - name: osv.matchesID
    function: {overloads: [{overload_id: osv_matchesID, params: [dyn, string]}]}
  - name: osv.forEcosystem
    function: {overloads: [{overload_id: osv_forEcosystem, params: [dyn, string]}]}
  - name: osv.isFixed
    function: {overloads: [{overload_id: osv_isFixed, params: [dyn]}]}

  - {name: purl, ident: {}}
  - name: purl.parse
    function: {overloads: [{overload_id: purl_parse, params: [string]}]}
  - name: purl.packageType
    function: {overloads: [{overload_id: purl_packageType, params: [string]}]}

  - {name: semver, ident: {}}
  - name: semver.major
    function: {overloads: [{overload_id: semver_major, params: [string]}]}
  - name: semver.satisfies
    function: {overloads: [{overload_id: semver_satisfies, params: [string, string]}]}

  - {name: url, ident: {}}
  - name: url.parse
    function: {overloads: [{overload_id: url_parse, params: [string]}]}
