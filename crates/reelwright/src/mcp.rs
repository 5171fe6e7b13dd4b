//! The MCP server. This is the only module that knows rmcp.

use std::{path::Path, sync::Arc, time::Duration};

use base64::{Engine, prelude::BASE64_STANDARD};
use document::Json;
use rmcp::{
    ErrorData, RoleServer, ServerHandler, ServiceExt,
    model::{
        CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, ListToolsResult,
        PaginatedRequestParams, ProgressNotificationParam, ProtocolVersion, Resource, ServerCapabilities, ServerConfig,
        ToolAnnotations,
    },
    service::{RequestContext, ServerInitializeError},
};
use studio::{
    Error, Kind, Result, Studio,
    tools::{self, Caller, Effect, Reply, Tool},
};

/// How often the server makes sure that unfinished renders have a worker.
const WATCH: Duration = Duration::from_secs(1);

struct Server(Arc<Studio>);

/// Serves until standard input ends.
pub(crate) fn serve(studio: Arc<Studio>) -> Result<()> {
    let watcher = studio.clone();
    std::thread::spawn(move || {
        loop {
            // A fault here shows again, with its cause, in the next call that waits for a render.
            _ = watcher.ensure_worker();
            std::thread::sleep(WATCH);
        }
    });
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let result = runtime.block_on(async {
        match Server(studio).serve(rmcp::transport::stdio()).await {
            Ok(service) => service.waiting().await.map(drop).map_err(|error| error.to_string()),
            // Clients start a server once just to ask what it speaks.
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(error.to_string()),
        }
    });
    // A thread that still waits for a render, or for input, has nobody to answer.
    runtime.shutdown_background();
    result.map_err(|why| Error::new(Kind::Internal, why))
}

fn describe(tool: &Tool) -> rmcp::model::Tool {
    let annotations = ToolAnnotations::with_title(tool.title).read_only(tool.effect == Effect::Reads);
    let annotations = annotations
        .destructive(tool.effect == Effect::Destroys)
        .idempotent(tool.effect != Effect::Adds)
        .open_world(tool.fetches);
    rmcp::model::Tool::new(tool.name, tool.description.clone(), tool.schema.clone())
        .with_title(tool.title)
        .with_annotations(annotations)
}

struct Request {
    context: RequestContext<RoleServer>,
    runtime: tokio::runtime::Handle,
}

impl Caller for Request {
    fn progress(&self, share: f64, message: &str) {
        if let Some(token) = self.context.meta.get_progress_token() {
            let progress = ProgressNotificationParam::new(token, share * 100.0).with_total(100.0).with_message(message);
            _ = self.runtime.block_on(self.context.peer.notify_progress(progress));
        }
    }

    fn is_gone(&self) -> bool {
        self.context.ct.is_cancelled()
    }
}

/// `links` says that the client knows resource links.
fn result(reply: Reply, links: bool) -> CallToolResult {
    let json = Json::from(reply.json);
    // Some hosts show only the structured content when there is any.
    let structured = reply.prose.is_none() && reply.images.is_empty();
    let mut content = vec![ContentBlock::text(reply.prose.unwrap_or_else(|| json.to_string()))];
    content.extend(reply.images.iter().map(|image| ContentBlock::image(BASE64_STANDARD.encode(image), "image/jpeg")));
    content.extend(reply.files.iter().filter(|_| links).filter_map(|(path, media_type)| {
        let (uri, name) = (url::Url::from_file_path(path).ok()?, Path::new(path).file_name()?.to_string_lossy());
        Some(ContentBlock::resource_link(Resource::new(uri, name).with_mime_type(*media_type)))
    }));
    let mut result = if reply.failed { CallToolResult::error(content) } else { CallToolResult::success(content) };
    result.structured_content = structured.then_some(json);
    result
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let own = Implementation::new("reelwright", env!("CARGO_PKG_VERSION")).with_title("Reelwright");
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(own)
            .with_instructions(tools::INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> std::result::Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(tools::all().iter().map(describe).collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> std::result::Result<CallToolResponse, ErrorData> {
        let tool = Tool::named(&request.name).map_err(|error| ErrorData::invalid_params(error.hint, None))?;
        let links = context.protocol_version().is_none_or(|version| version >= ProtocolVersion::V_2025_06_18);
        let (studio, caller) = (self.0.clone(), Request { context, runtime: tokio::runtime::Handle::current() });
        let reply =
            tokio::task::spawn_blocking(move || tool.call(&studio, request.arguments.unwrap_or_default(), &caller))
                .await;
        let reply =
            reply.unwrap_or_else(|panic| Err(Error::new(Kind::Internal, format!("Reelwright failed: {panic}"))));
        Ok(result(reply.unwrap_or_else(|error| Reply { failed: true, ..serde_json::json!(error).into() }), links)
            .into())
    }
}
