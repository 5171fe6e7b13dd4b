//! The MCP server. This is the only module that knows rmcp.

use std::{path::Path, sync::Arc, time::Duration};

use base64::{Engine, prelude::BASE64_STANDARD};
use document::Json;
use rmcp::{
    ErrorData, RoleServer, ServerHandler, ServiceExt,
    model::{
        CallToolRequestParams, CallToolResponse, CallToolResult, CompleteRequestParams, CompleteResult, CompletionInfo,
        ContentBlock, GetPromptRequestParams, GetPromptResponse, GetPromptResult, Implementation, ListPromptsResult,
        ListResourceTemplatesResult, ListResourcesResult, ListToolsResult, PaginatedRequestParams,
        ProgressNotificationParam, Prompt, PromptArgument, PromptMessage, ProtocolVersion, ReadResourceRequestParams,
        ReadResourceResponse, ReadResourceResult, Reference, Resource, ResourceContents, ResourceTemplate, Role,
        ServerCapabilities, ServerConfig, ToolAnnotations,
    },
    service::{RequestContext, ServerInitializeError},
};
use studio::{
    Error, Kind, Result, Studio,
    manual::resources::{self, Shelf},
    prompts,
    tools::{self, Caller, Effect, Reply, Tool},
};

/// How often the server makes sure that unfinished renders have a worker.
const WATCH: Duration = Duration::from_secs(1);

type Answer<T> = std::result::Result<T, ErrorData>;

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
        ServerConfig::new(
            ServerCapabilities::builder()
                .enable_tools()
                .enable_resources()
                .enable_prompts()
                .enable_completions()
                .build(),
        )
        .with_server_info(own)
        .with_instructions(tools::INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Answer<ListToolsResult> {
        Ok(ListToolsResult::with_all_items(tools::all().iter().map(describe).collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Answer<CallToolResponse> {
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

    async fn list_resources(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Answer<ListResourcesResult> {
        let list = |shelf: Shelf| {
            let resource = |entry: &&str| Resource::new(shelf.uri(entry), *entry).with_mime_type(shelf.media_type);
            shelf.entries.iter().map(resource).collect::<Vec<_>>()
        };
        Ok(ListResourcesResult::with_all_items(resources::shelves().map(list).concat()))
    }

    async fn list_resource_templates(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Answer<ListResourceTemplatesResult> {
        let template = |shelf: Shelf| {
            ResourceTemplate::new(shelf.template(), shelf.name)
                .with_description(shelf.about)
                .with_mime_type(shelf.media_type)
        };
        Ok(ListResourceTemplatesResult::with_all_items(resources::shelves().map(template).into()))
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Answer<ReadResourceResponse> {
        let missing = || ErrorData::resource_not_found(format!("there is nothing at {}", request.uri), None);
        let (text, media_type) = resources::read(&request.uri).ok_or_else(missing)?;
        Ok(ReadResourceResult::new(vec![ResourceContents::text(text, request.uri).with_mime_type(media_type)]).into())
    }

    async fn list_prompts(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Answer<ListPromptsResult> {
        let argument = |(place, (name, about)): (usize, &prompts::Argument)| {
            PromptArgument::new(*name).with_description(*about).with_required(place == 0)
        };
        let describe = |prompt: &prompts::Prompt| {
            let arguments = prompt.arguments.iter().enumerate().map(argument).collect();
            Prompt::new(prompt.name, Some(prompt.title), Some(arguments)).with_title(prompt.title)
        };
        Ok(ListPromptsResult::with_all_items(prompts::ALL.iter().map(describe).collect()))
    }

    async fn get_prompt(
        &self,
        request: GetPromptRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Answer<GetPromptResponse> {
        let prompt = prompts::ALL.iter().find(|prompt| prompt.name == request.name);
        let prompt =
            prompt.ok_or_else(|| ErrorData::invalid_params(format!("there is no prompt `{}`", request.name), None))?;
        let text = prompt
            .text(&request.arguments.unwrap_or_default())
            .map_err(|error| ErrorData::invalid_params(error.hint, None))?;
        Ok(GetPromptResult::new(vec![PromptMessage::new_text(Role::User, text)]).into())
    }

    async fn complete(&self, request: CompleteRequestParams, _: RequestContext<RoleServer>) -> Answer<CompleteResult> {
        let internal = |why: String| ErrorData::internal_error(why, None);
        let (studio, name) = (self.0.clone(), request.argument.name);
        let choices = match request.r#ref {
            Reference::Resource(template) => {
                let shelves = resources::shelves().into_iter().filter(|shelf| shelf.template() == template.uri);
                shelves.flat_map(|shelf| shelf.entries).map(String::from).collect()
            }
            _ => {
                let found = tokio::task::spawn_blocking(move || studio.choices(&name)).await;
                found.map_err(|panic| internal(panic.to_string()))?.map_err(|error| internal(error.hint))?
            }
        };
        let start = request.argument.value.to_lowercase();
        let values = choices.into_iter().filter(|choice| choice.to_lowercase().starts_with(&start));
        Ok(CompleteResult::new(
            CompletionInfo::new(values.take(CompletionInfo::MAX_VALUES).collect()).map_err(internal)?,
        ))
    }
}
