//! Prometheus metrics over HTTP, behind the same accept loop as the players.

use std::convert::Infallible;
use std::future::{pending, ready};
use std::io;

use hyper::header::{CONTENT_TYPE, HeaderValue};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Request, Response};
use hyper_util::rt::TokioIo;
use metrics_exporter_prometheus::PrometheusHandle;
use miaonet_runtime::{Acceptor, Error, Limits};
use tokio::net::{TcpListener, TcpStream};

/// Serves for as long as it is polled. A whole scrape counts as a handshake, so an idle connection
/// is closed at that deadline.
pub async fn serve(listener: TcpListener, limits: Limits, metrics: PrometheusHandle) {
    let acceptor = Acceptor::new(listener).with_limits(limits);
    let scrape = move |incoming: miaonet_runtime::Incoming| {
        let metrics = metrics.clone();
        incoming.handshake(|stream| answer(stream, metrics))
    };
    acceptor.run(pending::<()>(), scrape).await;
}

async fn answer(stream: TcpStream, metrics: PrometheusHandle) -> Result<(), Error> {
    let service = service_fn(|request: Request<_>| {
        let is_probe = request.uri().path() == "/health";
        let mut response = Response::new(if is_probe { "OK".into() } else { metrics.render() });
        response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static("text/plain"));
        ready(Ok::<Response<String>, Infallible>(response))
    });
    let mut http = http1::Builder::new();
    let serving = http.keep_alive(false).serve_connection(TokioIo::new(stream), service);
    serving.await.map_err(|error| io::Error::other(error).into())
}
