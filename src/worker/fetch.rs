//! Files that the site serves beside the page.

pub async fn fetch(url: &str) -> Result<Vec<u8>, String> {
    let response = gloo::net::http::Request::get(url).send().await.map_err(|error| error.to_string())?;
    if !response.ok() {
        return Err(format!("the server answered {}", response.status()));
    }
    response.binary().await.map_err(|error| error.to_string())
}
