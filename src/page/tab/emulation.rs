//! The device, place and language that a session's pages take it to have.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// Stored with the session.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Emulation {
    pub width: u32,
    pub height: u32,
    pub device_scale_factor: f64,
    pub is_mobile: bool,
    pub has_touch: bool,
    pub color_scheme: Option<ColorScheme>,
    pub locale: Option<String>,
    pub timezone: Option<String>,
    pub user_agent: Option<String>,
    pub geolocation: Option<Geolocation>,
    pub permissions: Vec<Permission>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema, strum::IntoStaticStr)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum ColorScheme {
    Light,
    Dark,
    NoPreference,
}

/// Where pages find the device to be. It grants the permission `geolocation`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Geolocation {
    #[schema(minimum = -90, maximum = 90)]
    pub latitude: f64,
    #[schema(minimum = -180, maximum = 180)]
    pub longitude: f64,
    /// In metres. Default 0.
    #[schema(minimum = 0)]
    pub accuracy: Option<f64>,
}

/// Named as in Playwright.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Permission {
    Geolocation,
    Notifications,
    Camera,
    Microphone,
    ClipboardRead,
    ClipboardWrite,
    Midi,
    MidiSysex,
    BackgroundSync,
    Accelerometer,
    Gyroscope,
    Magnetometer,
    AmbientLightSensor,
    PaymentHandler,
    StorageAccess,
    LocalFonts,
    ScreenWakeLock,
}

impl Permission {
    fn protocol_name(self) -> &'static str {
        match self {
            Self::Geolocation => "geolocation",
            Self::Notifications => "notifications",
            Self::Camera => "videoCapture",
            Self::Microphone => "audioCapture",
            Self::ClipboardRead => "clipboardReadWrite",
            Self::ClipboardWrite => "clipboardSanitizedWrite",
            Self::Midi => "midi",
            Self::MidiSysex => "midiSysex",
            Self::BackgroundSync => "backgroundSync",
            Self::Accelerometer | Self::Gyroscope | Self::Magnetometer | Self::AmbientLightSensor => "sensors",
            Self::PaymentHandler => "paymentHandler",
            Self::StorageAccess => "storageAccess",
            Self::LocalFonts => "localFonts",
            Self::ScreenWakeLock => "wakeLockScreen",
        }
    }
}

impl Emulation {
    /// The width and height.
    pub fn viewport(&self) -> (u32, u32) {
        (self.width, self.height)
    }

    /// The permissions, by the browser's names.
    pub fn granted(&self) -> Vec<&'static str> {
        let implied = self.geolocation.map(|_| Permission::Geolocation);
        self.permissions.iter().copied().chain(implied).map(Permission::protocol_name).collect()
    }
}

impl Default for Emulation {
    fn default() -> Self {
        let (is_mobile, has_touch, color_scheme, locale, timezone, user_agent, geolocation, permissions) =
            Default::default();
        Self {
            width: 1280,
            height: 720,
            device_scale_factor: 1.0,
            is_mobile,
            has_touch,
            color_scheme,
            locale,
            timezone,
            user_agent,
            geolocation,
            permissions,
        }
    }
}
