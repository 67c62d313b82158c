//! The commands that pass as they are. Those whose parameters matter are in `order.rs`, and all others are refused.
//!
//! Each is named, so that what a later browser adds stays out until someone has judged it. A command belongs here if it
//! touches only the client's own pages, and takes no path, no address to connect to and no browser context.

const LISTED: &[(&str, &str)] = &[
    (
        "Accessibility",
        "disable enable getAXNodeAndAncestors getChildAXNodes getFullAXTree getPartialAXTree getRootAXNode queryAXTree",
    ),
    ("Animation", "disable enable getPlaybackRate setPlaybackRate"),
    ("Audits", "disable enable"),
    ("Browser", "getVersion getWindowBounds getWindowForTarget setContentsSize setWindowBounds"),
    (
        "CSS",
        "disable enable getBackgroundColors getComputedStyleForNode getInlineStylesForNode getMatchedStylesForNode \
      getPlatformFontsForNode getStyleSheetText startRuleUsageTracking stopRuleUsageTracking takeCoverageDelta",
    ),
    ("CacheStorage", "deleteCache deleteEntry requestCacheNames requestCachedResponse requestEntries"),
    ("Console", "clearMessages disable enable"),
    (
        "DOM",
        "describeNode disable discardSearchResults enable focus getAttributes getBoxModel getContentQuads getDocument \
      getFlattenedDocument getFrameOwner getNodeForLocation getOuterHTML getSearchResults performSearch \
      pushNodesByBackendIdsToFrontend querySelector querySelectorAll removeAttribute removeNode requestChildNodes \
      requestNode resolveNode scrollIntoViewIfNeeded setAttributeValue setNodeValue setOuterHTML",
    ),
    ("DOMDebugger", "getEventListeners"),
    ("DOMSnapshot", "captureSnapshot disable enable"),
    ("DOMStorage", "clear disable enable getDOMStorageItems removeDOMStorageItem setDOMStorageItem"),
    ("Debugger", "disable enable getScriptSource resume setAsyncCallStackDepth setSkipAllPauses"),
    (
        "Emulation",
        "clearGeolocationOverride clearIdleOverride setAutoDarkModeOverride setCPUThrottlingRate \
      setDefaultBackgroundColorOverride setEmitTouchEventsForMouse setEmulatedMedia setEmulatedVisionDeficiency \
      setGeolocationOverride setHardwareConcurrencyOverride setIdleOverride setLocaleOverride setPageScaleFactor \
      setScriptExecutionDisabled setScrollbarsHidden setTimezoneOverride setTouchEmulationEnabled setUserAgentOverride",
    ),
    (
        "Fetch",
        "continueResponse continueWithAuth disable enable failRequest fulfillRequest getResponseBody \
      takeResponseBodyAsStream",
    ),
    ("HeapProfiler", "collectGarbage disable enable"),
    ("IO", "close read resolveBlob"),
    ("IndexedDB", "clearObjectStore deleteDatabase disable enable requestData requestDatabase requestDatabaseNames"),
    (
        "Input",
        "cancelDragging dispatchMouseEvent dispatchTouchEvent imeSetComposition insertText setInterceptDrags \
      synthesizeScrollGesture synthesizeTapGesture",
    ),
    ("Inspector", "disable enable"),
    ("Log", "clear disable enable"),
    (
        "Network",
        "clearBrowserCache clearBrowserCookies deleteCookies disable emulateNetworkConditions \
      emulateNetworkConditionsByRule enable getAllCookies getCookies getRequestPostData getResponseBody \
      overrideNetworkState setBlockedURLs setBypassServiceWorker setCacheDisabled setCookie setCookies \
      setExtraHTTPHeaders setUserAgentOverride",
    ),
    (
        "Page",
        "addScriptToEvaluateOnNewDocument captureSnapshot close createIsolatedWorld disable enable getAppManifest \
      getFrameTree getLayoutMetrics getNavigationHistory getResourceContent getResourceTree handleJavaScriptDialog \
      navigateToHistoryEntry printToPDF reload removeScriptToEvaluateOnNewDocument resetNavigationHistory \
      screencastFrameAck setBypassCSP setDocumentContent setFontFamilies setInterceptFileChooserDialog \
      setLifecycleEventsEnabled startScreencast stopLoading stopScreencast",
    ),
    ("Performance", "disable enable getMetrics"),
    (
        "Profiler",
        "disable enable setSamplingInterval start startPreciseCoverage stop stopPreciseCoverage \
      takePreciseCoverage",
    ),
    (
        "Runtime",
        "addBinding awaitPromise callFunctionOn disable discardConsoleEntries enable evaluate getHeapUsage \
      getIsolateId getProperties queryObjects releaseObject releaseObjectGroup removeBinding \
      terminateExecution",
    ),
    ("Security", "disable enable setIgnoreCertificateErrors"),
    ("ServiceWorker", "disable enable stopAllWorkers unregister"),
    ("Storage", "clearDataForOrigin clearDataForStorageKey getStorageKey getStorageKeyForFrame getUsageAndQuota"),
    ("Target", "activateTarget attachToBrowserTarget closeTarget getTargetInfo getTargets setDiscoverTargets"),
    (
        "WebAuthn",
        "addCredential addVirtualAuthenticator clearCredentials disable enable getCredential getCredentials \
      removeCredential removeVirtualAuthenticator setAutomaticPresenceSimulation setUserVerified",
    ),
    ("WebMCP", "disable enable invokeTool"),
];

pub(super) fn is_listed(method: &str) -> bool {
    let Some((domain, name)) = method.split_once('.') else { return false };
    LISTED.iter().any(|(listed, names)| *listed == domain && names.split_ascii_whitespace().any(|it| it == name))
}
