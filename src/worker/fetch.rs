//! Files that the site serves beside the page.

use std::borrow::Cow;

use crate::shelf::Shelf;

pub struct Site;

impl Shelf for Site {
    async fn fetch(&self, file: &str) -> Result<Cow<'static, [u8]>, String> {
        fetch(&format!("./models/{file}")).await.map(Cow::Owned)
    }
}

pub async fn fetch(url: &str) -> Result<Vec<u8>, String> {
    let response = gloo::net::http::Request::get(url).send().await.map_err(|error| error.to_string())?;
    if !response.ok() {
        return Err(format!("the server answered {}", response.status()));
    }
    response.binary().await.map_err(|error| error.to_string())
}
