//! Headless Chromium, driven through the `chromedriver` on `PATH` by the W3C WebDriver protocol.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{env, thread};

use serde_json::{Value, json};

use crate::eventually;

/// Whether pages may run JavaScript. The driver's own scripts run either way.
#[derive(Clone, Copy, PartialEq)]
pub enum Scripts {
    /// As in most browsers.
    On,
    /// Blocked in the browser's settings.
    Off,
}

/// One browser window, which is closed on drop.
pub struct Browser {
    driver: Child,
    agent: ureq::Agent,
    /// The URL that commands go under.
    session: String,
}

/// Starts `chromedriver` on a free port. It picks one that is free for IPv6, and exits if another
/// socket has the same number for IPv4; started again, it picks another.
fn start_driver() -> io::Result<(Child, u16)> {
    const ATTEMPTS: usize = 10;
    for _ in 0..ATTEMPTS {
        let mut command = Command::new("chromedriver");
        let mut driver = command.arg("--port=0").stdout(Stdio::piped()).spawn()?;
        let mut log = BufReader::new(driver.stdout.take().expect("it is piped")).lines();
        let port = log.by_ref().map_while(Result::ok).find_map(|line| {
            let (_, port) = line.split_once("successfully on port ")?;
            port.trim_end_matches('.').parse().ok()
        });
        if let Some(port) = port {
            thread::spawn(move || log.count());
            return Ok((driver, port));
        }
        driver.wait()?;
    }
    panic!("chromedriver exited {ATTEMPTS} times before it named a port");
}

impl Browser {
    /// Starts a browser that prefers this language. Without a driver this says that the test is
    /// skipped and returns `None`, or fails if `CI` is set.
    pub fn start(language: &str, scripts: Scripts) -> Option<Self> {
        let (driver, port) = match start_driver() {
            Ok(started) => started,
            Err(error) => {
                assert!(
                    env::var_os("CI").is_none(),
                    "CI needs chromedriver on PATH: {error}"
                );
                let test = thread::current()
                    .name()
                    .unwrap_or("a browser test")
                    .to_owned();
                // Unlike `eprintln!`, this is not captured when the test passes.
                let _ = writeln!(io::stderr(), "SKIPPED {test}: no chromedriver on PATH");
                return None;
            }
        };
        let config = ureq::Agent::config_builder()
            .proxy(None)
            .http_status_as_error(false)
            .timeout_global(Some(Duration::from_secs(120)));
        let mut browser = Self {
            driver,
            agent: config.build().into(),
            session: format!("http://127.0.0.1:{port}/session"),
        };
        let session = browser.post("", capabilities(language, scripts));
        browser.session += &format!("/{}", session["sessionId"].as_str().expect("a session"));
        Some(browser)
    }

    #[track_caller]
    fn post(&self, path: &str, body: Value) -> Value {
        let request = self.agent.post(format!("{}{path}", self.session));
        let mut response = request
            .send(body.to_string())
            .expect("chromedriver answers");
        let text = response
            .body_mut()
            .read_to_string()
            .expect("its answer is text");
        assert!(response.status().is_success(), "{path} {body}: {text}");
        serde_json::from_str::<Value>(&text).expect("its answer is JSON")["value"].take()
    }

    #[track_caller]
    fn act_on(&self, selector: &str, action: &str, body: Value) {
        let found = self.post(
            "/element",
            json!({"using": "css selector", "value": selector}),
        );
        let element = found["element-6066-11e4-a52e-4f735466cecf"]
            .as_str()
            .expect("an element");
        self.post(&format!("/element/{element}/{action}"), body);
    }

    /// Loads a page.
    pub fn open(&self, url: &str) {
        self.post("/url", json!({ "url": url }));
    }

    /// Clicks the first element that the CSS selector finds.
    #[track_caller]
    pub fn click(&self, selector: &str) {
        self.act_on(selector, "click", json!({}));
    }

    /// Clicks a link or a button, and waits for the page that it leads to.
    #[track_caller]
    pub fn follow(&self, selector: &str) {
        let page = || self.eval("document.readyState == 'complete' && performance.timeOrigin");
        let before = page();
        self.click(selector);
        eventually("another page has loaded", || {
            ![&before, &json!(false)].contains(&&page())
        });
    }

    /// Touches the middle of an element, as a finger does.
    #[track_caller]
    pub fn tap(&self, selector: &str) {
        let middle = "(it => (it.scrollIntoView({block: 'center'}), it = it.getBoundingClientRect(), \
            {x: it.x + it.width / 2, y: it.y + it.height / 2}))";
        let point = self.eval(&format!(
            "{middle}(document.querySelector({}))",
            json!(selector)
        ));
        for (phase, points) in [("touchStart", json!([point])), ("touchEnd", json!([]))] {
            self.devtools(
                "Input.dispatchTouchEvent",
                json!({"type": phase, "touchPoints": points}),
            );
        }
    }

    /// Presses the browser's Back button.
    pub fn back(&self) {
        self.post("/back", json!({}));
    }

    /// What the window shows, as a PNG file.
    pub fn screenshot(&self) -> Vec<u8> {
        let picture = self.post(
            "/goog/cdp/execute",
            json!({"cmd": "Page.captureScreenshot", "params": {}}),
        );
        let picture = picture["data"].as_str().expect("there is a picture");
        data_encoding::BASE64
            .decode(picture.as_bytes())
            .expect("it is Base64")
    }

    /// Types into a field, after what it holds.
    #[track_caller]
    pub fn type_into(&self, selector: &str, text: &str) {
        self.act_on(selector, "value", json!({ "text": text }));
    }

    /// The value of a JavaScript expression; a promise is awaited.
    #[track_caller]
    pub fn eval(&self, expression: &str) -> Value {
        self.post(
            "/execute/sync",
            json!({"script": format!("return {expression}"), "args": []}),
        )
    }

    /// The text of each element that the CSS selector finds.
    #[track_caller]
    pub fn texts(&self, selector: &str) -> Vec<String> {
        let all = format!("[...document.querySelectorAll({})]", json!(selector));
        let texts = self.eval(&format!("{all}.map(element => element.textContent.trim())"));
        serde_json::from_value(texts).expect("they are strings")
    }

    /// Sends a command of the Chrome DevTools Protocol.
    #[track_caller]
    pub fn devtools(&self, command: &str, params: Value) {
        self.post(
            "/goog/cdp/execute",
            json!({"cmd": command, "params": params}),
        );
    }
}

fn capabilities(language: &str, scripts: Scripts) -> Value {
    let mut args = vec![
        "--headless",
        "--disable-gpu",
        "--disable-dev-shm-usage",
        "--disable-component-update",
        "--no-proxy-server",
        // Whatever a page links to, the browser can reach only this machine.
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ];
    // Chromium will not start its sandbox as root.
    if Command::new("id")
        .arg("-u")
        .output()
        .is_ok_and(|id| id.stdout == b"0\n")
    {
        args.push("--no-sandbox");
    }
    let prefs = json!({
        "intl.accept_languages": language,
        "profile.managed_default_content_settings.javascript": if scripts == Scripts::On { 1 } else { 2 },
    });
    json!({"capabilities": {"alwaysMatch": {"goog:chromeOptions": {"args": args, "prefs": prefs}}}})
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = self.agent.delete(&self.session).call();
        let _ = self.driver.kill();
        let _ = self.driver.wait();
    }
}
